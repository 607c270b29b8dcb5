// A request's card: its comment, and bringing the rest of the page up to date once it has changed.
{
  let refreshes = 0;
  const sharedComment = () => document.querySelector("#decide [name=comment]");
  const tickedRows = () => [...document.querySelectorAll("[form=decide]:checked")].map((box) => box.closest(".request"));
  const rowOf = (root, id) => root.querySelector(`.request[data-request="${id}"]`);

  // The comment above the list is for the ticked requests or, with none ticked, for whichever is decided.
  const takesSharedComment = (row) => sharedComment() && (!tickedRows().length || tickedRows().includes(row));

  // The answer to a first click may have drawn the next step's button under the pointer.
  document.addEventListener("click", (event) => event.detail > 1 && event.target.closest(".request button") && event.preventDefault());

  // A card has one comment, whichever of its boxes it is typed in.
  document.addEventListener("input", ({ target }) => {
    const boxes = [...(target.closest(".request")?.querySelectorAll("[name=comment], [data-comment]") ?? [])];
    if (boxes.includes(target)) for (const box of boxes) if (box !== target) box.value = target.value;
  });

  const showBox = (menu) => menu?.querySelector(".ask").scrollIntoView({ block: "nearest" });
  document.addEventListener("toggle", ({ target }) => target.matches(".request .menu[open]") && showBox(target), true);

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    const row = detail.elt.closest(".deciding")?.closest(".request");
    if (!row || !takesSharedComment(row)) return;
    detail.formData.append("comment", sharedComment().value);
    detail.elt.dataset.sharedComment = sharedComment().value;
  });

  // A row's refreshes and its buttons may overlap. Whichever answer is second finds it replaced.
  const dropIfReplaced = (event) => event.currentTarget.isConnected || event.preventDefault();
  document.addEventListener("htmx:beforeRequest", ({ detail: { target } }) => {
    if (target.matches(".request")) target.addEventListener("htmx:beforeSwap", dropIfReplaced);
  });

  document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
    if (!target.matches(".request") || detail.requestConfig.verb !== "post") return;
    // Once used, it must not go to the next person's request too.
    const isUsed = !target.querySelector("[role=alert]") && detail.requestConfig.elt.dataset.sharedComment === sharedComment()?.value;
    if (isUsed && sharedComment() && !tickedRows().length) sharedComment().value = "";
    target.focus({ preventScroll: true });
    spread(target.dataset.request, target);
  });
  document.addEventListener("requestChanged", ({ detail }) => spread(detail.id));

  function spread(id, changed) {
    if (document.querySelector("main.page")) return refreshPage();
    // The chat's other cards are what was answered at the time, but each of this request has buttons.
    for (const row of document.querySelectorAll(`.request[data-request="${id}"]`)) {
      if (row !== changed) htmx.ajax("GET", row.dataset.refresh, { source: row, target: row, swap: "outerHTML" });
    }
  }

  // Not an htmx request, which logs an error if the person leaves the page meanwhile.
  async function refreshPage() {
    const number = ++refreshes;
    const address = document.querySelector("[data-reload]")?.dataset.reload ?? location.href;
    const html = await fetch(address, { redirect: "manual" }).then((answer) => (answer.ok ? answer.text() : "")).catch(() => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("main.page");
    const main = document.querySelector("main");
    if (!fresh || number !== refreshes) return;
    // That request's answer needs its place on the page.
    if (main.querySelector(".htmx-request")) return setTimeout(refreshPage, 300);

    const focused = main.contains(document.activeElement) && document.activeElement;
    const [before, chosenDay] = [controls(main), main.querySelector(".day[aria-pressed=true]")];
    keepAnswers(main, fresh);
    main.replaceChildren(...fresh.childNodes);
    htmx.process(main);
    const after = controls(main);
    for (const [key, old] of before) if (after.has(key)) carry(old, after.get(key));
    for (const [key, old] of before) if (old === focused) refocus(old, after.get(key));
    if (chosenDay) main.querySelector(`.day[hx-get="${chosenDay.getAttribute("hx-get")}"]`)?.click();
  }

  // A request that was just decided stays where it was, with its outcome, though its list no longer holds it.
  function keepAnswers(main, fresh) {
    let next;
    for (const row of [...main.querySelectorAll(".request")].reverse()) {
      const current = rowOf(fresh, row.dataset.request);
      if (current) current.append(...row.querySelectorAll(":scope > .notice"));
      else if (!row.hasAttribute("data-answer")) continue;
      else if (next) next.before(row);
      else (fresh.querySelector(".request")?.parentNode ?? emptyList(fresh)).append(row);
      next = current ?? row;
    }
  }

  function emptyList(page) {
    const card = page.appendChild(Object.assign(document.createElement("section"), { className: "card result" }));
    return card.appendChild(Object.assign(document.createElement("ul"), { className: "entries" }));
  }

  // By a key that means the same control once the page is drawn again. A tick is for the step that was shown.
  function controls(root) {
    const found = new Map();
    for (const each of root.querySelectorAll("input:not([type=hidden]), select, textarea, details, summary, button, a, .request")) {
      const form = each.form ?? each.closest("details")?.querySelector("form");
      const place = [each.closest(".request")?.dataset.request, form?.getAttribute("hx-post") ?? form?.getAttribute("action")];
      let key = JSON.stringify([...place, each.localName, each.name, each.getAttribute("href"), each.dataset.step]);
      while (found.has(key)) key += "+";
      found.set(key, each);
    }
    return found;
  }

  function carry(old, fresh) {
    if (old.matches("details")) fresh.open = old.open;
    else if (old.matches("[type=checkbox], [type=radio]")) fresh.checked = old.checked;
    else if (old.matches("select, textarea, input:not([type=file])")) fresh.value = old.value;
  }

  function refocus(old, fresh) {
    fresh?.focus({ preventScroll: true });
    if (typeof old.selectionStart === "number") fresh?.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}
