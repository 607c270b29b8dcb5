// The turns on the page. All HTML here was drawn, and made safe, by the server.
const scroller = document.getElementById("scroller");
const turns = document.getElementById("turns");
let pinned = true;
let lastTop = 0;
// The text that is streaming: its element, and the nodes in it that may still change.
let prose = null;
let tail = [];

function nodes(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

function place(element, old, parent) {
  if (old) {
    const open = [...old.querySelectorAll(".call > details[open]")].map((each) => each.parentElement.dataset.call);
    for (const step of element.querySelectorAll(".call > details")) {
      step.open = open.includes(step.parentElement.dataset.call);
    }
    old.replaceWith(element);
  } else {
    parent.append(element);
  }
  htmx.process(element);
}

const liveParts = () => turns.lastElementChild.querySelector(".parts");
const runningCall = (id) => liveParts().querySelector(`[data-running][data-call="${CSS.escape(id)}"]`);

export const lastTurnId = () => Number(turns.lastElementChild?.dataset.turn ?? 0);

export function showTurn(html) {
  const turn = nodes(html).firstElementChild;
  const old = document.getElementById(turn.id);
  prose = null;
  // An unchanged turn stays as it is, with whatever its cards' buttons have done since.
  if (old?.dataset.state !== turn.dataset.state || turn.dataset.state === "running") place(turn, old, turns);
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
    const part = nodes(html).firstElementChild;
    prose = null;
    place(part, part.dataset.call && runningCall(part.dataset.call), liveParts());
    if (part.dataset.form) part.querySelector("input, select")?.focus();
  },
  progress: ({ callId, html }) => runningCall(callId)?.querySelector(".progress").replaceWith(nodes(html)),
  formClosed: ({ formId }) => liveParts().querySelector(`[data-form="${CSS.escape(formId)}"]`)?.remove(),
  action({ html }) {
    const card = nodes(html).firstElementChild;
    document.getElementById(card.id)?.replaceWith(card);
  },
};

// The view follows a growing answer until its reader scrolls up.
export function keepUp(force = false) {
  pinned ||= force;
  if (pinned && turns.lastElementChild) scroller.scrollTop = scroller.scrollHeight;
}

scroller.addEventListener("scroll", () => {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24;
  pinned = atEnd || (pinned && scroller.scrollTop >= lastTop);
  lastTop = scroller.scrollTop;
});
new ResizeObserver(() => keepUp()).observe(scroller);
