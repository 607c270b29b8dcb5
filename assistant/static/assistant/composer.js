// The message box. Its text stays, across reloads too, until the server has taken it.
const form = document.getElementById("composer");
const box = document.getElementById("message");
const draftKey = () => `draft:${document.getElementById("turns").dataset.user}:${location.pathname}`;
let savedAs = draftKey();

function changed() {
  sessionStorage.removeItem(savedAs);
  if (box.value) sessionStorage.setItem((savedAs = draftKey()), box.value);
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

export function forget(sent) {
  const typed = box.value.trimStart();
  if (sent && typed.startsWith(sent)) box.value = typed.slice(sent.length).trimStart();
  changed();
}

// On a phone, focus would raise the keyboard over the answer.
export function focus() {
  if (matchMedia("(hover: hover)").matches) box.focus();
}

export function listen({ say, refuse }) {
  box.value ||= sessionStorage.getItem(savedAs) ?? "";
  changed();
  box.addEventListener("input", changed);
  box.addEventListener("keydown", (event) => {
    // Safari ends the composition before the Enter that chose a candidate, and marks that key only by its code.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const message = box.value.trim();
    if ([...message].length > Number(form.dataset.limit)) refuse(form.dataset.tooLong);
    else if (message) say(message);
  });
}
