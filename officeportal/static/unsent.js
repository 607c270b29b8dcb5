// Keeps what was typed across a sign-in, in this tab and for this person alone. It never sends it.
const unsent = (() => {
  const KEY = "unsent";
  const { user, address: unsentAddress, signIn, signOut, ...words } = document.currentScript.dataset;
  const here = () => location.pathname + location.search;
  const csrfCookie = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
  const cookieAtLoad = csrfCookie();
  const formsWithFiles = new WeakSet();
  const ownEvents = new WeakSet();
  let dialogAddress;

  // A field named "action" or "id" hides the form's property of that name.
  const addressOf = (form) => form.getAttribute("hx-post") ?? form.getAttribute("action") ?? "";
  const isChoice = (field) => field.type === "checkbox" || field.type === "radio";
  const isBackground = (element, event) => event?.type !== "submit" && element.closest("[data-background]");

  // By a key that means the same field once the page is drawn again, even if its rows have changed.
  function fields() {
    const found = new Map();
    for (const field of document.querySelectorAll(":is(input, select, textarea)[name]")) {
      const { form } = field;
      if (["hidden", "password", "submit", "button"].includes(field.type) || field.disabled) continue;
      if (form && !form.matches("[method=post i], [hx-post]")) continue;
      if (field.closest("dialog:not([open])") || (!form && !field.id)) continue;
      const place = form ? addressOf(form) : `#${field.id}`;
      let key = JSON.stringify([place, field.name, isChoice(field) && field.value]);
      while (found.has(key)) key += "+";
      found.set(key, field);
    }
    return found;
  }

  function valueOf(field) {
    if (field.options) return [...field.selectedOptions].map((option) => [option.value, option.text]);
    return isChoice(field) ? field.checked : field.value;
  }

  function isEdited(field) {
    if (field.options) return [...field.options].some((each, at) => each.selected !== each.defaultSelected && (at || field.multiple));
    return isChoice(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
  }

  // Says whether the field could take it.
  function fill(field, value) {
    if (!field.options) {
      field[isChoice(field) ? "checked" : "value"] = value;
      return true;
    }
    const chosen = new Map(value);
    for (const option of field.options) option.selected = chosen.delete(option.value);
    // The admin's search boxes hold only the options that are chosen.
    if (!field.matches(".admin-autocomplete")) return !chosen.size;
    for (const [key, text] of chosen) field.add(new Option(text, key, false, true));
    return true;
  }

  // All of the form that was sent, since after a refusal its defaults are what was typed, and what was edited elsewhere.
  function keep(sent, isLeaving) {
    const dialog = document.querySelector("dialog[open]");
    const typed = [...fields()].filter(([, field]) => (sent && field.form === sent) || dialog?.contains(field) || isEdited(field));
    const isFile = ([, field]) => field.type === "file";
    const draft = {
      user,
      isLeaving,
      page: here(),
      dialog: dialog && (dialog.id === "dialog" ? dialogAddress : sent && addressOf(sent)),
      values: typed.filter((each) => !isFile(each)).map(([key, field]) => [key, valueOf(field)]),
      hadFiles: typed.filter(isFile).some(([, field]) => field.files.length) || formsWithFiles.has(sent),
    };
    try {
      sessionStorage.setItem(KEY, JSON.stringify(draft));
    } catch {
      // Without storage they are still told that nothing was sent.
    }
  }

  function take() {
    try {
      const draft = JSON.parse(sessionStorage.getItem(KEY));
      sessionStorage.removeItem(KEY);
      return draft;
    } catch {
      return null;
    }
  }

  async function reopen(address) {
    const opener = [...document.querySelectorAll("[data-address]")].find((each) => each.dataset.address === address);
    if (opener) return opener.click();
    // The link that opened it may be gone, or may have been in another dialog.
    const link = document.body.appendChild(Object.assign(document.createElement("a"), { href: address }));
    link.toggleAttribute("data-dialog", true);
    const isShown = new Promise((resolve) => {
      document.addEventListener("htmx:afterSettle", ({ target }) => target.id === "dialog" && resolve());
    });
    link.click();
    link.remove();
    await isShown;
  }

  // Says whether all of them found their field.
  function putBack(values) {
    const found = fields();
    const changed = values.filter(([key, value]) => found.has(key) && String(valueOf(found.get(key))) !== String(value));
    const refused = changed.filter(([key, value]) => !fill(found.get(key), value));
    for (const [key] of changed) {
      const field = found.get(key);
      field.closest("details")?.toggleAttribute("open", true);
      if (field.type === "radio" && !field.checked) continue;
      for (const event of ["input", "change"].map((type) => new Event(type, { bubbles: true }))) {
        ownEvents.add(event);
        field.dispatchEvent(event);
      }
    }
    // The page may have answered one change by setting another field.
    for (const [key, value] of values) if (found.has(key)) fill(found.get(key), value);
    return !refused.length && values.every(([key, value]) => found.has(key) || !value);
  }

  async function restore() {
    const draft = take();
    const notice = document.querySelector(".unsent");
    if (draft?.user !== user || draft.page !== here() || !(notice || draft.isLeaving)) return;
    if (draft.dialog) await reopen(draft.dialog);
    const isWhole = putBack(draft.values);
    if (!notice) return;
    const said = [isWhole ? draft.values.some(([, value]) => value) && words.kept : words.lost, draft.hadFiles && words.files];
    notice.append(...said.filter(Boolean).map((text) => ` ${text}`));
    const form = document.querySelector("dialog[open] form");
    form?.prepend(notice);
    notice.scrollIntoView({ block: "nearest" });
  }

  // Only the next page shows whether a plain form was taken.
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (addressOf(form) === signOut) take();
    else if (!event.defaultPrevented && form.matches("[method=post i]") && location.pathname !== signIn) keep(form, false);
  });
  document.addEventListener("change", ({ target }) => target.files?.length && target.form && formsWithFiles.add(target.form), true);
  document.addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-Page-User"] = user));
  document.addEventListener("htmx:confirm", (event) => {
    const { elt, verb, triggeringEvent } = event.detail;
    if (ownEvents.has(triggeringEvent) && verb !== "get" && !isBackground(elt)) event.preventDefault();
  });
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    const { xhr, target, requestConfig, pathInfo } = event.detail;
    const { elt, verb, triggeringEvent } = requestConfig;
    if (!xhr.getResponseHeader("X-Sign-In-Ended")) {
      if (target.id === "dialog" && verb === "get") dialogAddress = pathInfo.finalRequestPath;
    } else if (isBackground(elt, triggeringEvent)) {
      event.preventDefault();
    } else {
      keep(elt.form ?? elt.closest("form"), true);
    }
  });
  // After the page's own scripts have set its fields up.
  if (location.pathname !== signIn) addEventListener("load", restore);

  return {
    // Signing in changes the token, whoever it is.
    hasSignInChanged: () => csrfCookie() !== cookieAtLoad,
    tell: () => location.assign(`${unsentAddress}?${new URLSearchParams({ next: here() })}`),
  };
})();
