// The form is posted as usual. Until its answer comes, the page asks how far the import has got.
const POLL_MILLISECONDS = 400;
const form = document.querySelector(".import form");
const box = form?.querySelector(".import-progress");
const chooser = form?.querySelector("input[type=file]");

async function poll() {
  const answer = await fetch(box.dataset.url).then((response) => response.json()).catch(() => ({}));
  if (answer.stage) {
    box.querySelector("span").textContent = answer.stage;
    box.querySelector("progress").value = answer.share;
  }
  if (!box.hidden) setTimeout(poll, POLL_MILLISECONDS);
}

chooser?.addEventListener("change", () => {
  const tooLarge = chooser.files[0]?.size > Number(form.dataset.mostBytes);
  chooser.setCustomValidity(tooLarge ? form.dataset.tooLarge : "");
  chooser.reportValidity();
});

form?.addEventListener("submit", (event) => {
  if (!box.hidden) return event.preventDefault();
  box.hidden = false;
  setTimeout(poll, POLL_MILLISECONDS);
});

// The back button may bring the page back as it was left.
addEventListener("pageshow", () => box?.toggleAttribute("hidden", true));
