// Offers one empty step at a time, and keeps a flow's trial in step with its form. The server works out who decides.
django.jQuery(() => {
  const panel = document.getElementById("flow-trial");
  if (!panel) return;
  const form = panel.closest("form");
  const answer = panel.querySelector(".answer");
  const steps = [...form.querySelectorAll("select[name^='step_']")];
  let timer, asking;

  async function refresh() {
    asking = new AbortController();
    try {
      const response = await fetch(panel.dataset.url, { method: "POST", body: new FormData(form), signal: asking.signal });
      // A redirect leads to the sign-in page.
      if (!response.ok || response.redirected) throw new Error(response.statusText);
      answer.innerHTML = await response.text();
    } catch (error) {
      if (error.name === "AbortError") return;
      answer.textContent = panel.dataset.failed;
    }
    answer.ariaBusy = "false";
  }

  function follow() {
    const last = steps.findLastIndex((step) => step.value || step.closest(".errors"));
    steps.forEach((step, index) => step.closest(".form-row").classList.toggle("hidden", index > last + 1));
    asking?.abort();
    clearTimeout(timer);
    answer.ariaBusy = "true";
    timer = setTimeout(refresh, 200);
  }

  // Select2 gives the box that it draws no label.
  for (const select of form.querySelectorAll("select.admin-autocomplete:not([multiple])")) {
    select.nextElementSibling.querySelector(".select2-selection__rendered").ariaLabel = select.labels[0].textContent;
  }
  // Select2 sends only jQuery's own event.
  django.jQuery(form).on("input change", "[name]", follow);
  form.elements["trial-days"].addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  follow();
});
