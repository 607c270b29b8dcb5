// The request form: its preview, and the files that are chosen for it.
{
  const chosen = new WeakMap();
  let timer, previews = 0;

  document.addEventListener("input", ({ target }) => target.name !== "reason" && previewSoon(target.form));

  function previewSoon(form) {
    const box = form?.querySelector("[data-preview][data-source]");
    if (!box) return;
    const number = ++previews;
    box.setAttribute("aria-busy", true);
    clearTimeout(timer);
    timer = setTimeout(() => form.isConnected && preview(form, box, number), 250);
  }

  // Not an htmx request, which would send the files, and logs an error if the form is submitted meanwhile.
  async function preview(form, box, number) {
    const body = new FormData(form);
    body.delete("attachments");
    if (form.elements.attachments.files.length) body.set("has_attachment", "1");
    const html = await fetch(box.dataset.source, { method: "POST", body, redirect: "manual" })
      .then((answer) => (answer.ok ? answer.text() : ""))
      .catch(() => "");
    if (number !== previews) return;
    const fresh = new DOMParser().parseFromString(html, "text/html");
    // With no answer, nothing is better than what held for other dates.
    for (const part of form.querySelectorAll("[data-preview]")) {
      part.replaceChildren(...(fresh.querySelector(`[data-preview=${part.dataset.preview}]`)?.childNodes ?? []));
    }
    box.removeAttribute("aria-busy");
    if (html) for (const refusal of form.querySelectorAll(".form-grid > [role=alert]")) refusal.remove();
  }

  // A camera gives one picture at a time, so each choice adds to those before it.
  document.addEventListener("change", ({ target: input }) => {
    if (!input.matches(".chosen-files input")) return;
    const { mostBytes, mostFiles, empty, large, many } = input.parentNode.dataset;
    const [files, refusals] = [[...(chosen.get(input) ?? [])], new Set()];
    for (const file of input.files) {
      if (files.some((each) => ["name", "size", "lastModified"].every((fact) => each[fact] === file[fact]))) continue;
      const refusal = !file.size ? empty : file.size > Number(mostBytes) ? large : files.length >= Number(mostFiles) && many;
      if (refusal) refusals.add(refusal.replace("{}", () => file.name));
      else files.push(file);
    }
    hold(input, files, [...refusals]);
  });

  const element = (name, properties) => Object.assign(document.createElement(name), properties);

  function hold(input, files, refusals = []) {
    const [box, transfer] = [input.parentNode, new DataTransfer()];
    for (const file of files) transfer.items.add(file);
    input.files = transfer.files;
    chosen.set(input, files);
    box.querySelector(".files").replaceChildren(...files.map((file) => listed(input, file)));
    box.parentNode.querySelector(".errorlist")?.remove();
    if (refusals.length) {
      const errors = element("div", { className: "errorlist", role: "alert" });
      errors.append(...refusals.map((textContent) => element("p", { textContent })));
      box.after(errors);
    }
    previewSoon(input.form);
  }

  function listed(input, file) {
    const button = element("button", { type: "button", className: "button small quiet", textContent: input.parentNode.dataset.remove });
    button.addEventListener("click", () => {
      hold(input, chosen.get(input).filter((each) => each !== file));
      input.focus();
    });
    const item = element("li");
    item.append(element("bdi", { textContent: file.name }), button);
    return item;
  }

  document.addEventListener("click", (event) => {
    const question = event.target.closest("[data-sure]")?.dataset.sure;
    if (question && !confirm(question)) event.preventDefault();
  });
}
