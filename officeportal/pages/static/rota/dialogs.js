// Copying a week and swapping two people. Each opens on what is selected, and gives `apply` pairs of [to, from].
import { words } from "./table.js";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_each, index) => first + index);

function fill(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value, false, value === chosen)));
}

function peopleOf(draft) {
  return draft.people.filter((person) => person.editable).map((person) => [person.row, `${person.name} ${person.code}`]);
}

function open(id, onSubmit) {
  const dialog = document.getElementById(id);
  const form = dialog.querySelector("form");
  form.onsubmit = onSubmit;
  form.querySelector("[data-close]").onclick = () => dialog.close();
  dialog.showModal();
  return form;
}

export function copyWeek(draft, selection, apply) {
  const { days, firstShown, people } = draft;
  const { who, source, target } = open("rota-copy", () => {
    const [from, to] = [source, target].map(({ value }) => Number(value));
    const columns = target.value ? range(to, to + 6) : range(from + 7, days.length - 1);
    const chosen = who.value ? who.value.split(",").map((row) => people[row]) : people;
    const pairs = chosen.flatMap(({ cells }) => columns.map((column) => [cells[column], cells[from + (column % 7)]]));
    // An unscheduled day has nothing to copy.
    apply(pairs.filter(([to, from]) => to && from && draft.planOf(from).key !== "unscheduled"));
  }).elements;
  const mondays = range(0, days.length - 1).filter((column) => column % 7 === 0);
  const weeks = mondays.map((column) => [column, `${days[column].name} – ${(days[column + 6] ?? days.at(-1)).name}`]);
  const monday = mondays.findLast((column) => column <= selection.cursor.column + firstShown);
  const from = Math.min(monday, mondays.at(-2));
  const [top, bottom] = selection.rows;
  const selected = top < bottom ? [[range(top, bottom).join(), `${people[top].name} – ${people[bottom].name}`]] : [];
  fill(who, [...selected, ["", words.everyone], ...peopleOf(draft)]);
  fill(source, weeks.filter(([column]) => days[column + 6]), from);
  fill(target, [...weeks.slice(1), ["", words.laterWeeks]], from + 7);
}

export function swapPeople(draft, selection, apply) {
  const { days, firstShown, people } = draft;
  const form = open("rota-swap", (event) => {
    const [ours, theirs] = [one, other].map(({ value }) => people[value].cells);
    const pairs = range(Number(first.value), Number(last.value)).map((column) => [ours[column], theirs[column]]);
    if (ours !== theirs && pairs.length && pairs.flat().every(Boolean)) {
      apply(pairs.flatMap(([our, their]) => [[our, their], [their, our]]));
    } else {
      event.preventDefault();
      problem.textContent = words.badSwap;
    }
  });
  const { one, other, first, last } = form.elements;
  const problem = form.querySelector(".errorlist");
  const dates = range(firstShown, days.length - 1).map((column) => [column, days[column].name]);
  const [[top, bottom], [left, right]] = [selection.rows, selection.columns];
  problem.textContent = "";
  fill(one, peopleOf(draft), top);
  fill(other, peopleOf(draft), top < bottom ? bottom : Number(one.value) + 1);
  fill(first, dates, left + firstShown);
  fill(last, dates, right + firstShown);
}
