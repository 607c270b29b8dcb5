// The turns on the page. All HTML here was drawn, and made safe, by the server.
const turns = document.getElementById("turns");
const KEPT = ".call:not([data-running]), [data-form]";
let kept = [];
let focused = null;
// The text that is streaming: its element, and the nodes in it that may still change.
let prose = null;
let tail = [];

function nodes(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

const keyOf = ({ dataset }) => dataset.form ?? dataset.call;

// A card may have been used, and a form half filled in, by the time that its turn is drawn again.
function withKept(part) {
  const at = part.matches(KEPT) ? kept.findIndex((each) => keyOf(each) === keyOf(part)) : -1;
  return at < 0 ? part : kept.splice(at, 1)[0];
}

function place(element, old, parent) {
  if (old) old.replaceWith(element);
  else parent.append(element);
  htmx.process(element);
}

const liveParts = () => turns.lastElementChild.querySelector(".parts");
const runningCall = (id) => liveParts().querySelector(`[data-running][data-call="${CSS.escape(id)}"]`);

export const lastTurnId = () => Number(turns.lastElementChild?.dataset.turn ?? 0);

export const lastActionIds = () => [...turns.querySelectorAll(".turn:last-child [data-action]")].map((each) => each.dataset.action);

export function showTurn(html) {
  const turn = nodes(html).firstElementChild;
  const old = document.getElementById(turn.id);
  prose = null;
  if (old?.dataset.state === turn.dataset.state && turn.dataset.state !== "running") return old;
  focused = document.activeElement;
  kept = old ? [...old.querySelectorAll(KEPT)] : [];
  for (const part of turn.querySelectorAll(KEPT)) part.replaceWith(withKept(part));
  place(turn, old, turns);
  if (turn.contains(focused)) focused.focus({ preventScroll: true });
  return turn;
}

export const changes = {
  turn: ({ html }) => showTurn(html),
  text(increment) {
    if (!prose) {
      prose = liveParts().appendChild(Object.assign(document.createElement("div"), { className: "prose" }));
    }
    for (const node of tail) if (node.parentNode === prose) node.remove();
    const fresh = nodes(increment.tail);
    tail = [...fresh.childNodes];
    prose.append(nodes(increment.settled), fresh);
  },
  withdraw() {
    prose?.remove();
    prose = null;
  },
  part({ html }) {
    const part = withKept(nodes(html).firstElementChild);
    const running = part.dataset.call && runningCall(part.dataset.call);
    prose = null;
    if (running?.firstElementChild.open) part.firstElementChild.open = true;
    place(part, running, liveParts());
    if (part.dataset.form) (part.contains(focused) ? focused : part.querySelector("input, select"))?.focus();
  },
  progress: ({ callId, html }) => runningCall(callId)?.querySelector(".progress").replaceWith(nodes(html)),
  formClosed: ({ formId }) => liveParts().querySelector(`[data-form="${CSS.escape(formId)}"]`)?.remove(),
  action({ html }) {
    const card = nodes(html).firstElementChild;
    document.getElementById(card.id)?.replaceWith(card);
  },
};
