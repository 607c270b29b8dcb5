// A card is what was answered at the time. What has changed since, here or anywhere else, is marked and loses its buttons.
const template = document.getElementById("changed-mark");
const AT_ONCE = 100;
let timer;

const watched = () => [...document.querySelectorAll("#turns [data-version]:not([data-version=''], .changed)")];

function mark(element) {
  element.classList.add("changed");
  const heading = element.closest("details")?.querySelector("summary") ?? element.querySelector("p") ?? element;
  if (!heading.querySelector(".changed-mark")) heading.append(template.content.cloneNode(true));
  // A request's row is drawn again as it stands now. Until then its buttons are only hidden: one may await its answer.
  const row = element.closest("[data-refresh]");
  if (row) htmx.ajax("GET", row.dataset.refresh, { source: row, target: row, swap: "outerHTML" });
  else element.parentNode.querySelector(":scope > .actions")?.remove();
}

async function check() {
  const versions = [...new Set(watched().map((each) => each.dataset.version))].reverse();
  while (versions.length) {
    const query = new URLSearchParams(versions.splice(0, AT_ONCE).map((each) => ["v", each]));
    // Offline or signed out, the cards stay as they are, and their buttons still act on the present state.
    const answer = await fetch(`${template.dataset.address}?${query}`, { redirect: "manual" }).then((response) => response.json()).catch(() => null);
    if (!answer) return;
    watched().filter((each) => answer.changed.includes(each.dataset.version)).forEach(mark);
  }
}

export function markChanged() {
  clearTimeout(timer);
  timer = setTimeout(check, 30);
}

// Earlier turns were fetched, or a card's own button has acted.
document.getElementById("turns").addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (!target.matches(".request") || detail.requestConfig.verb === "post") markChanged();
});
document.addEventListener("visibilitychange", () => document.hidden || markChanged());
markChanged();
