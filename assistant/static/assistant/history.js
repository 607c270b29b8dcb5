// The list of past conversations, and its dialogs.
const list = document.getElementById("conversations");

function markCurrent() {
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
}

export const refresh = () => htmx.trigger("#query", "refresh");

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
