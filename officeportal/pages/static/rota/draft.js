// The stored rota, the changes to it that are not saved yet, and their undoing. It draws nothing.
export const CLEAR = "clear";

// As `cell_version` on the server: what a change was painted over.
const versionOf = (cell, entry) => (entry === CLEAR ? `=${cell.underneath}` : entry);

export class Draft {
  // By a cell's ID: the entry that it is to have, and the version that it had.
  edits = new Map();
  // Each step lists [ID, entry before, entry after]. Steps outlive a save.
  done = [];
  undone = [];
  // Changes that cannot be made now, as when the month has been closed. They come back if it is reopened.
  setAside = [];

  constructor(data, storageKey) {
    this.storageKey = storageKey;
    try {
      this.edits = new Map(JSON.parse(sessionStorage.getItem(storageKey)));
    } catch {
      // Without storage, changes last as long as the page.
    }
    this.load(data);
  }

  load({ days, firstShown, today, plans, people }) {
    Object.assign(this, { days, firstShown, today, people });
    this.plans = new Map(plans.map((plan) => [plan.key, plan]));
    this.cells = new Map();
    for (const person of people) {
      person.cells = person.cells.map((stored, column) => {
        if (!stored) return null;
        const [underneath, entry, isExported, leave, isLeavePending] = stored;
        const cell = { id: `${person.key} ${days[column].date}`, person, column, isExported, leave, isLeavePending };
        cell.underneath = plans[underneath].key;
        cell.stored = entry === null ? CLEAR : plans[entry].key;
        cell.editable = person.editable && column >= firstShown;
        this.cells.set(cell.id, cell);
        return cell;
      });
    }
    const edits = [...this.setAside, ...this.edits];
    const isPossible = ([id, { entry }]) => this.#allows(id, entry);
    this.setAside = edits.filter((edit) => !isPossible(edit));
    this.edits = new Map(edits.filter(isPossible).filter(([id, { entry }]) => entry !== this.cells.get(id).stored));
    this.#keep();
  }

  entryOf(cell) {
    return this.edits.get(cell.id)?.entry ?? cell.stored;
  }

  planOf(cell, entry = this.entryOf(cell)) {
    return this.plans.get(entry === CLEAR ? cell.underneath : entry);
  }

  isInConflict(cell) {
    return this.edits.has(cell.id) && this.edits.get(cell.id).seen !== versionOf(cell, cell.stored);
  }

  get edited() {
    return [...this.edits.keys()].map((id) => this.cells.get(id));
  }

  get conflicts() {
    return this.edited.filter((cell) => this.isInConflict(cell));
  }

  get toSave() {
    return this.edited.map(({ id, person, column }) => {
      const { entry, seen } = this.edits.get(id);
      return [person.key, this.days[column].date, entry, seen];
    });
  }

  // Each of the following gives the cells that it changed.

  paint(cells, entry) {
    return this.#step(cells.map((cell) => [cell, entry]));
  }

  revert(cells) {
    return this.#step(cells.map((cell) => [cell, cell.stored]));
  }

  insist(cells) {
    for (const cell of cells) this.edits.get(cell.id).seen = versionOf(cell, cell.stored);
    this.#keep();
    return cells;
  }

  // Each [to, from] gives one cell what the other has, as `swap_days` on the server does.
  transfer(pairs) {
    const entries = pairs.flatMap(([to, from]) => {
      let { key } = this.planOf(from);
      if (key === "unscheduled" && to.underneath !== key) key = "rest";
      return key === this.planOf(to).key ? [] : [[to, key === to.underneath ? CLEAR : key]];
    });
    return this.#step(entries);
  }

  undo() {
    return this.#reverse(this.done, this.undone);
  }

  redo() {
    return this.#reverse(this.undone, this.done);
  }

  #allows(id, entry) {
    return this.cells.get(id)?.editable && (entry === CLEAR || this.plans.has(entry));
  }

  #step(entries) {
    const step = entries
      .filter(([cell, entry]) => cell?.editable && this.entryOf(cell) !== entry)
      .map(([cell, entry]) => [cell.id, this.entryOf(cell), entry]);
    if (step.length) {
      this.done.push(step);
      this.undone = [];
    }
    return this.#apply(step);
  }

  #reverse(from, to) {
    const step = from.pop()?.map(([id, before, after]) => [id, after, before]);
    if (step) to.push(step);
    return this.#apply(step ?? []);
  }

  #apply(step) {
    const cells = [];
    for (const [id, before, entry] of step) {
      const cell = this.cells.get(id);
      if (!this.#allows(id, entry)) continue;
      // `before` is what the step expects, so undoing a day that someone else has changed since is a conflict.
      if (entry === cell.stored) this.edits.delete(id);
      else this.edits.set(id, { entry, seen: this.edits.get(id)?.seen ?? versionOf(cell, before) });
      cells.push(cell);
    }
    this.#keep();
    return cells;
  }

  #keep() {
    try {
      const edits = [...this.setAside, ...this.edits];
      if (edits.length) sessionStorage.setItem(this.storageKey, JSON.stringify(edits));
      else sessionStorage.removeItem(this.storageKey);
    } catch {
      // As above.
    }
  }
}
