// The view follows an answer until its question reaches the top, so that a tall card is read from its start.
const scroller = document.getElementById("scroller");
const turns = document.getElementById("turns");
const toEnd = document.getElementById("to-end");
const MARGIN = 24;
// "start" of the latest turn, its "end", or null once the reader has scrolled elsewhere.
let following = "start";
let lastTop = 0;

const isAtEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < MARGIN;

function showButton() {
  toEnd.hidden = !turns.lastElementChild || isAtEnd();
}

export function keepUp(place = following) {
  following = place;
  const turn = turns.lastElementChild;
  if (following && turn) {
    const needsReader = turn.querySelector(".action.pending, [data-retry]");
    scroller.scrollTop = following === "end" || needsReader ? scroller.scrollHeight : turn.offsetTop - MARGIN;
    lastTop = scroller.scrollTop;
  }
  showButton();
}

scroller.addEventListener("scroll", () => {
  if (scroller.scrollTop !== lastTop) following = isAtEnd() ? "end" : null;
  lastTop = scroller.scrollTop;
  showButton();
});
toEnd.addEventListener("click", () => keepUp("end"));
new ResizeObserver(() => keepUp()).observe(scroller);
new ResizeObserver(showButton).observe(turns);
