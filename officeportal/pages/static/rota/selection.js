// A rectangle of the table's days, chosen by mouse, finger or keys.
const EDGE = 28;
const SCROLL_STEP = 12;
const clamp = (number, least, most) => Math.min(Math.max(number, least), most);

export class Selection {
  anchor = { row: 0, column: 0 };
  cursor = this.anchor;
  #marked = [];
  #pointer = null;

  // `onMove` follows the cursor, and `onStroke` the end of a click or a drag.
  constructor(table, { onMove, onStroke }) {
    Object.assign(this, { table, onMove, scroller: table.element.parentElement });
    const { element } = table;
    element.addEventListener("pointerdown", (event) => {
      const place = event.target.closest("td")?.place;
      if (!place || event.button || !event.isPrimary) return;
      this.moveTo(place, { extend: event.shiftKey, scroll: false });
      this.#pointer = { x: event.clientX, y: event.clientY, hasMoved: false };
      element.setPointerCapture(event.pointerId);
    });
    // The browser would move the focus to where the press began, and select text.
    element.addEventListener("mousedown", (event) => (this.#pointer || event.target.place) && event.preventDefault());
    element.addEventListener("pointermove", ({ clientX: x, clientY: y, isPrimary }) => {
      const pointer = this.#pointer;
      if (!pointer || !isPrimary || (!pointer.hasMoved && Math.hypot(x - pointer.x, y - pointer.y) < 6)) return;
      if (!pointer.hasMoved) requestAnimationFrame(() => this.#scrollAtEdges(pointer));
      Object.assign(pointer, { x, y, hasMoved: true });
      this.#follow();
    });
    element.addEventListener("pointerup", ({ isPrimary }) => {
      if (!this.#pointer || !isPrimary) return;
      this.#pointer = null;
      onStroke();
    });
    element.addEventListener("pointercancel", () => this.#drop());
    element.addEventListener("keydown", (event) => this.#press(event));
    const today = table.days.findIndex((day) => day.date === table.draft.today);
    this.moveTo({ row: 0, column: Math.max(today, 0) }, { focus: false, scroll: false });
  }

  get rows() {
    return [this.anchor.row, this.cursor.row].sort((one, other) => one - other);
  }

  get columns() {
    return [this.anchor.column, this.cursor.column].sort((one, other) => one - other);
  }

  get cells() {
    return this.#marked.map((box) => this.table.cellAt(box.place));
  }

  moveTo({ row, column }, { extend = false, focus = true, scroll = true } = {}) {
    const { boxes, days } = this.table;
    this.cursor = { row: clamp(row, 0, boxes.length - 1), column: clamp(column, 0, days.length - 1) };
    if (!extend) this.anchor = this.cursor;
    const [[top, bottom], [left, right]] = [this.rows, this.columns];
    const marked = boxes.slice(top, bottom + 1).flatMap((row) => row.slice(left, right + 1));
    const stays = new Set(marked);
    for (const box of this.#marked) if (!stays.has(box)) box.ariaSelected = null;
    for (const box of marked) box.ariaSelected ??= "true";
    this.#marked = marked;
    const former = this.box;
    this.box = this.table.boxAt(this.cursor);
    this.box.tabIndex = 0;
    if (focus) this.box.focus({ preventScroll: true });
    if (former !== this.box) former?.removeAttribute("tabindex");
    if (scroll) this.reveal();
    this.onMove(this);
  }

  reveal() {
    const [free, box] = [this.#freeArea(), this.box.getBoundingClientRect()];
    const beyond = (low, high, least, most) => Math.min(low - least, 0) || Math.max(high - most, 0);
    this.scroller.scrollBy(beyond(box.left, box.right, free.left, free.right), beyond(box.top, box.bottom, free.top, free.bottom));
    if (document.activeElement === this.box) this.box.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // What the names, dates and totals that stay in view leave of it.
  #freeArea() {
    const { element, foot } = this.table;
    const frame = this.scroller.getBoundingClientRect();
    const [corner, sum] = [element.rows[0].firstChild, element.rows[0].lastChild].map((each) => each.getBoundingClientRect());
    return {
      left: corner.right,
      top: corner.bottom,
      right: Math.min(sum.left, frame.left + this.scroller.clientWidth),
      bottom: Math.min(foot.getBoundingClientRect().top, frame.top + this.scroller.clientHeight),
    };
  }

  #follow() {
    const { left, top, right, bottom } = this.#freeArea();
    const { x, y } = this.#pointer;
    const place = document.elementFromPoint(clamp(x, left + 2, right - 2), clamp(y, top + 2, bottom - 2))?.place;
    if (place && this.table.boxAt(place) !== this.box) this.moveTo(place, { extend: true, scroll: false });
  }

  #scrollAtEdges(pointer) {
    if (pointer !== this.#pointer) return;
    const { left, top, right, bottom } = this.#freeArea();
    // A finger cannot go far past the right of a phone's screen.
    const across = (pointer.x > Math.min(right, innerWidth - 2 * EDGE)) - (pointer.x < left);
    const down = (pointer.y > bottom) - (pointer.y < top);
    if (across || down) {
      this.scroller.scrollBy(across * SCROLL_STEP, down * SCROLL_STEP);
      this.#follow();
    }
    requestAnimationFrame(() => this.#scrollAtEdges(pointer));
  }

  #drop() {
    this.#pointer = null;
    this.moveTo(this.cursor, { scroll: false });
  }

  #press(event) {
    const { row, column } = this.cursor;
    const place = {
      ArrowLeft: { row, column: column - 1 },
      ArrowRight: { row, column: column + 1 },
      ArrowUp: { row: row - 1, column },
      ArrowDown: { row: row + 1, column },
      PageUp: { row: row - 10, column },
      PageDown: { row: row + 10, column },
      Home: { row: event.ctrlKey ? 0 : row, column: 0 },
      End: { row: event.ctrlKey ? Infinity : row, column: Infinity },
    }[event.key];
    if (event.key === "Escape") this.#drop();
    if (!place || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.moveTo(place, { extend: event.shiftKey });
  }
}
