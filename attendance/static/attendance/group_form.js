// Keeps a group's preview in step with its form. The server works out every day, and what a starting point fills in.
(() => {
  const panel = document.getElementById("group-preview");
  if (!panel) return;
  const form = panel.closest("form");
  const fields = form.elements;
  const calendar = panel.querySelector(".month");
  const watched = ["starting_point", "day_shift", "night_shift", "pattern", "pattern_start", "follows_holidays", "preview_month"];
  let shown, timer, asking;

  function state() {
    const typed = new FormData(form);
    return JSON.stringify(watched.map((name) => typed.get(name)));
  }

  async function refresh() {
    asking = new AbortController();
    try {
      const response = await fetch(panel.dataset.url, { method: "POST", body: new FormData(form), signal: asking.signal });
      const answer = await response.json();
      if (answer.filled) {
        fields.pattern.value = answer.filled.pattern;
        fields.follows_holidays.checked = answer.filled.followsHolidays;
        shown = state();
      }
      calendar.innerHTML = answer.html;
    } catch (error) {
      if (error.name === "AbortError") return;
      calendar.textContent = panel.dataset.failed;
      shown = undefined;
    }
    calendar.ariaBusy = "false";
  }

  function follow() {
    if (state() === shown) return;
    shown = state();
    asking?.abort();
    clearTimeout(timer);
    calendar.ariaBusy = "true";
    timer = setTimeout(refresh, 200);
  }

  // From here on the pattern is HR's own, which a starting point must not overwrite.
  fields.pattern.addEventListener("input", () => (fields.starting_point.value = ""));
  // The admin's date picker only moves the focus, and its pop-up for a new shift sends only jQuery's own event.
  django.jQuery(form).on("input change focusin", follow);
  fields.preview_month.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  for (const button of panel.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => {
      const month = new Date(`${fields.preview_month.value || fields.preview_month.defaultValue}-01T00:00Z`);
      if (isNaN(month)) return;
      month.setUTCMonth(month.getUTCMonth() + Number(button.dataset.step));
      fields.preview_month.value = month.toISOString().slice(0, 7);
      follow();
    });
  }
  follow();
})();
