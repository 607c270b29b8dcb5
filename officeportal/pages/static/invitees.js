// Suggests people for the name that is being typed at the end of a box of invitees.
{
  const LAST_NAME = /[^,，、;；\n]*$/;
  let timer;

  async function suggest(box) {
    const typed = box.value, name = typed.match(LAST_NAME)[0].trim();
    let html = "";
    if (name) {
      const response = await fetch(`${box.dataset.people}?${new URLSearchParams({ q: name })}`).catch(() => null);
      // The names can be typed in full, so without an answer there are just no suggestions.
      if (response?.ok && !response.redirected) html = await response.text();
    }
    if (box.value === typed) suggestionsOf(box).innerHTML = html.trim();
  }

  function suggestionsOf(box) {
    if (!box.nextElementSibling?.matches(".suggested-people")) {
      box.after(Object.assign(document.createElement("div"), { className: "row slots suggested-people" }));
    }
    return box.nextElementSibling;
  }

  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-people]")) return;
    clearTimeout(timer);
    timer = setTimeout(suggest, 150, target);
  });
  document.addEventListener("click", ({ target }) => {
    const button = target.closest(".suggested-people button");
    if (!button) return;
    const box = button.parentNode.previousElementSibling;
    box.value = `${box.value.replace(LAST_NAME, "")} ${button.value}, `.trimStart();
    button.parentNode.replaceChildren();
    box.focus();
  });
}
