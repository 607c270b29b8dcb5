// The list of past conversations, and its dialogs.
const list = document.getElementById("conversations");
const search = document.getElementById("query");
let refreshes = 0;

function markCurrent() {
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
}

// Not an htmx request, which logs an error if the person leaves the page meanwhile.
export async function refresh() {
  const [number, query] = [++refreshes, search.value];
  const html = await fetch(`${search.getAttribute("hx-get")}?${new URLSearchParams({ query })}`, { redirect: "manual" })
    .then((response) => response.ok && response.text())
    .catch(() => null);
  if (html && number === refreshes && query === search.value) htmx.swap(list, html, { swapStyle: "innerHTML" });
}

list.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-opens]");
  if (!button) return;
  const dialog = document.getElementById(button.dataset.opens);
  const form = dialog.querySelector("form");
  form.action = button.dataset.address;
  form.elements.title.value = button.parentElement.querySelector("a").textContent;
  dialog.showModal();
});
list.addEventListener("htmx:afterSettle", markCurrent);
markCurrent();
