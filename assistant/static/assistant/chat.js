// Joins the message box, the transcript and the socket.
import * as composer from "./composer.js";
import { Connection } from "./connection.js";
import * as conversations from "./history.js";
import { markChanged } from "./outdated.js";
import { keepUp } from "./scrolling.js";
import * as transcript from "./transcript.js";

const element = (id) => document.getElementById(id);
let conversationId = element("turns").dataset.conversation || null;
// "idle"; "asking" until the server has begun the turn; then "running".
let state;
let offlineTimer;
let lastSent;
// Whether this tab began the running turn. Another tab asks for no position by itself.
let isOwnTurn = false;

function setState(next) {
  state = next;
  if (state === "idle") isOwnTurn = false;
  const stopHadFocus = document.activeElement === element("stop");
  element("main").classList.toggle("busy", state !== "idle");
  element("stop").hidden = state !== "running";
  element("send").hidden = state === "running";
  if (stopHadFocus && state !== "running") composer.focus();
}

function showProblem(text) {
  element("problem").textContent = text;
  element("problem").hidden = !text;
}

// One turn at a time, which is also what makes a double click act once.
function begin(frame) {
  const { busy, awaitsForm } = element("composer").dataset;
  if (state === "running") portal.toast(element("turns").querySelector("[data-form]") ? awaitsForm : busy);
  if (state !== "idle") return;
  showProblem("");
  setState("asking");
  lastSent = frame.message;
  isOwnTurn = true;
  connection.send({ ...frame, turnId: transcript.lastTurnId() });
  composer.focus();
}

const say = (message) => begin({ type: "say", message, conversationId, actionIds: transcript.lastActionIds() });

function resume() {
  if (conversationId) connection.send({ type: "resume", conversationId, turnId: transcript.lastTurnId() });
}

function enterConversation({ address, title }) {
  history.replaceState(null, "", address);
  document.title = title + document.title.slice(document.title.lastIndexOf(" · "));
  Object.assign(element("title"), { textContent: title, hidden: false });
  element("welcome")?.remove();
}

const changes = {
  ...transcript.changes,
  started(change) {
    conversationId = change.conversationId;
    enterConversation(change);
    const isNew = !element(`turn-${change.turnId}`);
    const turn = transcript.showTurn(change.html);
    if (isNew) {
      composer.forget(turn.querySelector(".question")?.textContent);
      conversations.refresh();
      keepUp("start");
    }
    setState("running");
  },
  part(change) {
    transcript.changes.part(change);
    const form = element("turns").querySelector("[data-form][data-locating]:not([data-tried])");
    if (form && isOwnTurn && !form.querySelector("[data-name]")) form.requestSubmit();
  },
  done({ html }) {
    const turn = transcript.showTurn(html);
    const spoken = turn.querySelectorAll(".prose, .answer .notice, .action :is(h2, h3, .facts > *)");
    element("announcer").textContent = [...spoken].map((each) => each.textContent).join(" ");
    // The list brings the navigation's count of waiting requests with it.
    if (turn.querySelector("[data-writes]")) conversations.refresh();
    markChanged();
    setState("idle");
  },
  idle() {
    markChanged();
    if (state === "running") setState("idle");
  },
  error({ kind, message, stale }) {
    showProblem(message);
    // Or one more Enter would send that yes to a proposal that has only just appeared.
    if (stale) composer.forget(lastSent);
    const wasAsking = state === "asking";
    if (wasAsking || kind === "not_found") setState("idle");
    // Another tab got there first.
    if (wasAsking && kind === "conflict") resume();
  },
  pong() {},
};

const connection = new Connection({
  opened(hasUnsent) {
    clearTimeout(offlineTimer);
    offlineTimer = undefined;
    element("offline").hidden = true;
    // A request that went down with the last socket is still in the box, or on its button.
    if (state === "asking" && !hasUnsent) {
      setState("idle");
      conversations.refresh();
    }
    resume();
  },
  lost() {
    offlineTimer ??= setTimeout(() => (element("offline").hidden = false), 1000);
  },
  signedOut: () => (state === "asking" ? unsent.tell() : location.reload()),
  received(change) {
    changes[change.type](change);
    keepUp();
  },
});

function typedValues(form) {
  const values = new Map();
  for (const input of form.querySelectorAll("[data-name]")) {
    const { name } = input.dataset;
    if ("many" in input.dataset) values.set(name, [...(values.get(name) ?? []), ...(input.checked ? [input.value] : [])]);
    else if (input.type === "checkbox") values.set(name, input.checked);
    else if (input.value) values.set(name, input.type === "number" ? input.valueAsNumber : input.value);
  }
  return Object.fromEntries(values);
}

function answer(form, values) {
  showProblem("");
  connection.send({ type: "answer", conversationId, formId: form.dataset.form, values });
}

async function answerWithPosition(form) {
  const status = form.querySelector("[data-position-status]");
  const button = form.querySelector(".primary");
  const say = (text, tone = "") => Object.assign(status, { textContent: text, className: `notice ${tone}`, hidden: !text });
  form.toggleAttribute("data-tried", true);
  button.disabled = true;
  say(form.dataset.locating);
  try {
    const position = await locate(form.dataset);
    say("");
    // The form goes when it is declined, or its turn ends.
    if (form.isConnected) answer(form, { ...typedValues(form), ...position });
  } catch (error) {
    say(error.message, "error");
  }
  button.disabled = false;
  keepUp();
}

// A quick turn can put another button, even a card's "Approve", under the second click of a double click.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

element("main").addEventListener("click", ignoreSecondClick, { capture: true });
element("scroller").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { dataset } = button;
  const actionId = button.closest("[data-action]")?.dataset.action;
  if (dataset.say) say(dataset.say);
  else if ("retry" in dataset) begin({ type: "retry", conversationId });
  else if ("decline" in dataset) answer(button.form, null);
  else if ("renew" in dataset) begin({ type: "renew", actionId });
  else if (dataset.approve) begin({ type: "settle", actionId, approve: dataset.approve === "true" });
});
element("scroller").addEventListener("submit", (event) => {
  if (!event.target.dataset.form) return;
  event.preventDefault();
  if (event.target.dataset.locating) answerWithPosition(event.target);
  else answer(event.target, typedValues(event.target));
});
element("stop").addEventListener("click", () => connection.send({ type: "stop", conversationId }));
setInterval(() => state === "running" && connection.isOpen && connection.send({ type: "ping" }), 10_000);

composer.listen({ say, refuse: showProblem });
setState(document.querySelector(".turn[data-state=running]") ? "running" : "idle");
composer.focus();
