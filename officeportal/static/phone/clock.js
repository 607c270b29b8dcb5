// The clock-in button. It finds a position when the server asks for one, and says what is known when no answer comes.
{
  const STALE_MS = 60_000;
  const form = document.querySelector("form.clock");
  const status = document.getElementById("clock-status");
  const refusal = document.getElementById("clock-refusal");
  const words = form.dataset;
  const drawnAt = Date.now();
  // For the next request alone. It is never put in a field, where the browser or unsent.js could keep it.
  let position;
  let isLocating = false;
  // While a punch may or may not be stored, that is what the page goes on saying.
  let isUnknown = false;

  function say(text, tone = "") {
    Object.assign(status, { hidden: !text, className: `notice ${tone}`, textContent: text });
  }

  // The news of an earlier punch must not be read as that of this one.
  function forgetLastOutcome() {
    for (const each of document.querySelectorAll("main > .notice.success")) each.remove();
  }

  function setLocating(value) {
    isLocating = value;
    for (const button of form.querySelectorAll("button")) button.disabled = value;
  }

  async function sendWithPosition() {
    if (isLocating) return;
    setLocating(true);
    say(words.locating);
    try {
      position = await locate(words);
    } catch (error) {
      say(error.message, "error");
    }
    setLocating(false);
    if (position) form.requestSubmit();
    position = undefined;
  }

  function showConnection() {
    if (isUnknown || isLocating) return;
    if (!navigator.onLine) say(words.offline, "warning");
    else if (status.textContent === words.offline) say("");
  }

  // An app on the home screen is resumed, not loaded, and would show yesterday's punches as today's.
  function refreshIfStale() {
    const isInUse = isLocating || form.matches(".htmx-request") || refusal.querySelector("[name=note]")?.value;
    const isStale = isUnknown || (matchMedia("(display-mode: standalone)").matches && Date.now() - drawnAt > STALE_MS);
    if (isStale) forgetLastOutcome();
    if (isStale && !isInUse && navigator.onLine && !document.hidden && !document.querySelector("dialog[open]")) location.reload();
  }

  form.addEventListener("htmx:configRequest", (event) => {
    for (const [name, value] of Object.entries(position ?? {})) event.detail.parameters[name] = value;
    forgetLastOutcome();
    if (!navigator.onLine) event.preventDefault();
    if (!navigator.onLine && isUnknown) return;
    isUnknown = false;
    say(navigator.onLine ? "" : words.unsent, "error");
  });
  form.addEventListener("htmx:afterSettle", () => refusal.querySelector("[data-needs-position]") && sendWithPosition());
  for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    form.addEventListener(failure, (event) => {
      // The usual toast says to try again, which after a stored punch could add a clock-out.
      if (!event.detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) event.stopPropagation();
      isUnknown = true;
      for (const each of refusal.querySelectorAll(".notice")) each.remove();
      say(words.unknown, "warning");
    });
  }
  addEventListener("offline", showConnection);
  addEventListener("online", showConnection);
  addEventListener("online", refreshIfStale);
  document.addEventListener("visibilitychange", refreshIfStale);
  showConnection();
}
