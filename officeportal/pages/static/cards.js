// What cards do wherever they show: open a link in a dialog, and mark the chosen day.
{
  let opener, isTyping;

  // Without a script, or in a new tab, the same address is a page of its own.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-dialog]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!link.closest("#dialog")) opener = link;
    htmx.ajax("GET", link.getAttribute("href"), { source: dialog(), target: dialog() });
  });

  function dialog() {
    let box = document.getElementById("dialog");
    if (box) return box;
    box = Object.assign(document.createElement("dialog"), { id: "dialog" });
    box.setAttribute("aria-labelledby", "dialog-title");
    box.setAttribute("hx-sync", "this:queue last");
    box.addEventListener("close", () => opener?.focus());
    box.addEventListener("click", ({ target }) => target.closest("[data-close]") && box.close());
    return document.body.appendChild(box);
  }

  document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
    if (target.id === "dialog") {
      if (!target.open) target.showModal();
      // After a refusal no box takes the focus, since a phone's keyboard would cover the answer.
      const refusal = target.querySelector("[role=alert], .errorlist");
      if (refusal) target.querySelector("[autofocus]")?.removeAttribute("autofocus");
      (target.querySelector("[autofocus]") ?? target.querySelector("[data-close]")).focus();
      refusal?.scrollIntoView({ block: "nearest" });
    } else if (target.matches(".day-panel")) {
      const day = detail.requestConfig.elt;
      for (const each of day.parentNode.querySelectorAll("button")) each.setAttribute("aria-pressed", each === day);
      if (detail.requestConfig.triggeringEvent?.isTrusted) target.scrollIntoView({ block: "nearest" });
    }
  });

  // A choice made with the pointer shows at once. Keys pass through other values on the way, so they wait for the button.
  document.addEventListener("keydown", () => (isTyping = true));
  document.addEventListener("pointerdown", () => (isTyping = false));
  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-select-all]")) {
      for (const box of target.form.elements) if (box.type === "checkbox") box.checked = target.checked;
    } else if (!isTyping && target.matches("[data-filters] :is(select, [type=date], [type=month])")) {
      target.form.requestSubmit();
    }
  });
}
