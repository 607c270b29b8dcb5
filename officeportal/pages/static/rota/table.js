// Draws a draft as a table, with each person's hours and each shift's heads.
import { CLEAR } from "./draft.js";

export const words = document.getElementById("rota-words")?.dataset;
const COLOURS = 8;
const MOST_STICKY_HEADS = 7;

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A name from where it differs from the others: 车间白班 and 车间夜班 are 白班 and 夜班.
function tellingPart(name, names) {
  const letters = [...name];
  const shared = names.map((other) => letters.findIndex((letter, place) => letter !== [...other][place]));
  return [...letters.slice(Math.max(0, ...shared)).join("").trim()];
}

// Each shift gets a colour, and a mark that fits a cell and is no other shift's.
function style(plans) {
  const taken = new Set(plans.map((plan) => plan.mark));
  for (const plan of plans.filter(({ name }) => !name)) plan.look = plan.key;
  const shifts = plans.filter(({ name }) => name);
  for (const [place, plan] of shifts.entries()) {
    const isLatin = /^[ -\u024f]/.test(plan.name);
    const letters = isLatin ? [...plan.name] : tellingPart(plan.name, shifts.map(({ name }) => name));
    let marks = (isLatin ? [3] : [1, 2]).map((length) => letters.slice(0, length).join(""));
    if (/^\d\d:/.test(plan.name)) marks = [`${Number(plan.hours.slice(0, 2))}-${Number(plan.hours.slice(-5, -3))}`];
    plan.mark = marks.find((mark) => !taken.has(mark));
    const initial = /^\d/.test(plan.name) ? "#" : letters[0];
    for (let number = 2; !plan.mark || taken.has(plan.mark); number++) plan.mark = initial + number;
    taken.add(plan.mark);
    plan.look = `colour-${place % COLOURS}${plan.mark.length > 3 ? " long" : ""}`;
  }
}

export const swatch = (plan) => make("span", { className: `swatch ${plan.look}`, ariaHidden: "true" }, plan.mark);

export class Table {
  constructor(element, draft) {
    Object.assign(this, { element, draft });
    this.build();
  }

  build() {
    const { days, firstShown, people, plans, today } = this.draft;
    style([...plans.values()]);
    this.days = days.slice(firstShown);
    const dates = this.days.map((day, column) => {
      const className = `${day.kind}${(firstShown + column) % 7 ? "" : " monday"}`;
      const title = `${day.name} ${day.note}`.trim();
      const heading = make("th", { scope: "col", className, title, ariaLabel: title }, Number(day.date.slice(8)), make("small", {}, day.letter));
      if (day.date === today) heading.ariaCurrent = "date";
      return heading;
    });
    const head = make("tr", {}, make("th", { scope: "col" }, words.person), ...dates, make("th", { scope: "col", className: "sum" }, words.hours));
    const body = make("tbody");
    // By person and shown day.
    this.boxes = people.map((person, row) => {
      if (person.department !== people[row - 1]?.department) body.append(this.#divider(person.department || words.noDepartment));
      const title = [person.name, person.code, ...person.groups].join(" · ");
      const name = make("th", { scope: "row", title }, person.name, " ", make("small", { className: "muted" }, person.code));
      const boxes = this.days.map((_day, column) => Object.assign(make("td"), { place: { row, column } }));
      Object.assign(person, { row, sum: make("td", { className: "sum" }) });
      body.append(make("tr", {}, name, ...boxes, person.sum));
      return boxes;
    });
    for (const boxes of this.boxes) for (const box of boxes) this.#draw(box);
    this.foot = make("tfoot");
    this.element.style.setProperty("--days", this.days.length);
    this.element.replaceChildren(make("thead", {}, head), body, this.foot);
    this.#total(people);
  }

  cellAt({ row, column }) {
    return this.draft.people[row].cells[column + this.draft.firstShown];
  }

  placeOf(cell) {
    return { row: cell.person.row, column: cell.column - this.draft.firstShown };
  }

  boxAt({ row, column }) {
    return this.boxes[row][column];
  }

  redraw(cells) {
    for (const cell of cells) this.#draw(this.boxAt(this.placeOf(cell)));
    this.#total(new Set(cells.map((cell) => cell.person)));
  }

  #divider(text) {
    return make("tr", { className: "divider" }, make("td", { colSpan: this.days.length + 2 }, make("span", {}, text)));
  }

  #draw(box) {
    const { draft } = this;
    const cell = this.cellAt(box.place);
    const classes = (box.place.column + draft.firstShown) % 7 ? [] : ["monday"];
    const facts = [];
    const note = (className, text) => {
      classes.push(className);
      facts.push(text);
    };
    if (cell) {
      const plan = draft.planOf(cell);
      const isUnsaved = draft.edits.has(cell.id);
      box.textContent = plan.mark;
      note(plan.look, plan.title);
      if (draft.entryOf(cell) !== CLEAR && (isUnsaved || !cell.isExported)) note("by-hand", words.byHand);
      if (isUnsaved) note("unsaved", words.unsaved);
      if (draft.isInConflict(cell)) note("conflict", `${words.elsewhere} ${draft.planOf(cell, cell.stored).title}`);
      if (cell.leave) note(cell.isLeavePending ? "on-leave pending" : "on-leave", cell.leave);
    } else {
      note("outside", words.outside);
    }
    box.className = classes.join(" ");
    box.title = box.ariaLabel = facts.join(" · ");
  }

  #total(changed) {
    const { draft } = this;
    const heads = new Map([...draft.plans.values()].map((plan) => [plan, this.days.map(() => 0)]));
    const minutes = draft.people.map(() => 0);
    for (const cell of draft.cells.values()) {
      if (cell.column < draft.firstShown) continue;
      const plan = draft.planOf(cell);
      heads.get(plan)[cell.column - draft.firstShown]++;
      minutes[cell.person.row] += plan.minutes;
    }
    for (const person of changed) person.sum.textContent = Number((minutes[person.row] / 60).toFixed(2));
    const rows = [...heads]
      .filter(([plan, counts]) => plan.key !== "rest" && counts.some(Boolean))
      .sort(([one], [other]) => !one.name - !other.name)
      .map(([plan, counts]) => {
        const name = make("th", { scope: "row", title: plan.title }, swatch(plan), " ", plan.name ?? plan.title);
        return make("tr", {}, name, ...counts.map((count) => make("td", { className: count ? "" : "muted" }, count)), make("td", { className: "sum" }));
      });
    this.foot.replaceChildren(this.#divider(words.heads), ...rows);
    this.foot.classList.toggle("sticky", rows.length <= MOST_STICKY_HEADS);
  }
}
