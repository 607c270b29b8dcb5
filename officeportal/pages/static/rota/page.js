// The rota's page: its brushes, buttons and keys, and saving.
import { copyWeek, swapPeople } from "./dialogs.js";
import { CLEAR, Draft } from "./draft.js";
import { Selection } from "./selection.js";
import { Table, make, swatch, words } from "./table.js";

const part = (name) => document.getElementById(`rota-${name}`);
const root = document.getElementById("rota");
let draft, table, selection, isSaving, isSigningIn;

const brush = () => part("brushes")?.querySelector(":checked").value;

function describe({ cursor, box }) {
  const [person, day] = [draft.people[cursor.row], table.days[cursor.column]];
  const whose = part("brushes") && !person.editable && words.readOnly;
  part("detail").textContent = [person.name, day.name, day.note, box.title, whose].filter(Boolean).join(" · ");
}

function showState() {
  const { size } = draft.edits;
  const usable = { undo: draft.done.length, redo: draft.undone.length, discard: size, save: size };
  for (const [name, isUsable] of Object.entries(usable)) root.querySelector(`[data-do=${name}]`).disabled = !isUsable;
  part("count").textContent = size ? `${part("count").dataset.label} ${size}` : "";
  part("conflict").hidden = !draft.conflicts.length;
}

function show(cells) {
  table.redraw(cells);
  describe(selection);
  showState();
}

function paint(entry) {
  if (entry) show(draft.paint(selection.cells, entry));
  else portal.toast(words.noBrush);
}

function transfer(pairs) {
  const cells = draft.transfer(pairs);
  if (!cells.length) portal.toast(words.noChange);
  show(cells);
}

function announce(tone, ...texts) {
  part("notices").replaceChildren(...texts.map((text) => make("p", { className: `notice ${tone}` }, text)));
}

async function save() {
  if (!draft.edits.size) return;
  const { offline, failed } = document.getElementById("toast").dataset;
  const hadFocus = root.contains(document.activeElement);
  // A change made meanwhile would be judged against the rota as it was.
  root.inert = isSaving = true;
  part("notices").replaceChildren();
  const response = await fetch(root.dataset.save, {
    method: "POST",
    redirect: "manual",
    headers: { "Content-Type": "application/json", "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content },
    body: JSON.stringify(draft.toSave),
    signal: AbortSignal.timeout(120_000),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  root.inert = isSaving = false;
  // Signing in again in another tab leaves this one with an old token.
  const isSignedOut = !answer && (response?.type === "opaqueredirect" || response?.status === 403);
  part("signed-out").hidden = !isSignedOut;
  if (!answer) return isSignedOut || announce("danger", response ? failed : offline);
  if (response.ok) {
    portal.toast(answer.message);
    announce("warning", ...answer.warnings);
    draft.setAside = [];
    draft.edits.clear();
  } else {
    announce("danger", answer.message);
  }
  if (!answer.data?.people.length) return response.ok && location.reload();
  draft.load(answer.data);
  table.build();
  showBrushes();
  showState();
  const row = draft.people.findIndex((person) => person.code === answer.cell?.employeeId);
  const column = table.days.findIndex((day) => day.date === answer.cell?.date);
  selection.moveTo(row < 0 ? selection.cursor : { row, column }, { focus: hadFocus, scroll: row >= 0 });
}

// The shifts that these people work come first, and so get the digits.
function showBrushes() {
  const chosen = brush();
  const used = new Set([...draft.cells.values()].map((cell) => draft.planOf(cell)));
  const shifts = [...draft.plans.values()].filter((plan) => plan.name).sort((one, other) => used.has(other) - used.has(one));
  const known = new Map([...part("brushes").querySelectorAll("[data-plan]")].map((label) => [label.dataset.plan, label]));
  for (const [key, label] of known) if (!draft.plans.has(key)) label.remove();
  for (const plan of [draft.plans.get("rest"), draft.plans.get("free"), ...shifts]) {
    const label = known.get(plan.key) ?? part("brushes").appendChild(make("label"));
    const input = make("input", { type: "radio", name: "brush", value: plan.key, checked: plan.key === chosen });
    const digit = known.size ? label.dataset.digit : plan.key === "rest" ? "0" : String(shifts.indexOf(plan) + 1).match(/^[1-9]$/)?.[0];
    Object.assign(label.dataset, { plan: plan.key, digit: digit ?? "" });
    label.replaceChildren(input, swatch(plan), plan.title, digit ? make("kbd", { ariaHidden: "true" }, digit) : "");
  }
  if (!part("brushes").querySelector(":checked")) choose(part("brushes").querySelector("input"));
}

function choose(input) {
  input.checked = true;
  root.classList.toggle("painting", Boolean(input.value));
}

const actions = {
  save,
  copy: () => copyWeek(draft, selection, transfer),
  swap: () => swapPeople(draft, selection, transfer),
  undo: () => show(draft.undo()),
  redo: () => show(draft.redo()),
  discard: () => show(draft.revert(draft.edited)),
  theirs: () => settle(draft.revert(draft.conflicts)),
  mine: () => settle(draft.insist(draft.conflicts)),
};

function settle(cells) {
  part("notices").replaceChildren();
  show(cells);
  selection.box.focus({ preventScroll: true });
}

function press(event) {
  const { key, target } = event;
  let act;
  if (event.ctrlKey || event.metaKey) {
    act = actions[{ z: event.shiftKey ? "redo" : "undo", y: "redo", s: "save" }[key.toLowerCase()]];
  } else if (target.place && !event.altKey) {
    const input = /^\d$/.test(key) && part("brushes").querySelector(`[data-digit="${key}"] input`);
    if (input) choose(input);
    if (input || key === "Enter" || key === " ") act = () => paint(brush());
    if (key === "Delete" || key === "Backspace") act = () => paint(CLEAR);
  }
  if (!act || target.closest("dialog, .filters")) return;
  event.preventDefault();
  if (!isSaving) act();
}

function allowEditing() {
  showBrushes();
  showState();
  part("brushes").addEventListener("change", ({ target }) => choose(target));
  root.addEventListener("click", ({ target }) => actions[target.closest("[data-do]")?.dataset.do]?.());
  document.addEventListener("keydown", press);
  part("signed-out").querySelector("a").addEventListener("click", () => (isSigningIn = true));
  part("download").addEventListener("click", (event) => {
    if (!draft.edits.size) return;
    event.preventDefault();
    portal.toast(words.saveFirst);
  });
  addEventListener("beforeunload", (event) => draft.edits.size && !isSigningIn && event.preventDefault());
}

if (root) {
  draft = new Draft(JSON.parse(part("data").textContent), `rota ${root.dataset.user} ${root.dataset.save}`);
  table = new Table(root.querySelector("table"), draft);
  selection = new Selection(table, { onMove: describe, onStroke: () => brush() && paint(brush()) });
  if (part("brushes")) allowEditing();
  selection.reveal();
}
