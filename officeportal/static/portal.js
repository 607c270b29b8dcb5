// What every page shares: the drawer, menus, copying, and htmx's token and failures.
const portal = (() => {
  const toastBox = document.getElementById("toast");
  const drawerButton = document.querySelector("[data-drawer]");
  let toastTimer;

  function toast(text) {
    // Opened anew, it lies above any dialog.
    for (const isOpen of [false, true]) toastBox.togglePopover?.(isOpen);
    toastBox.textContent = text;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toastBox.textContent = ""), 1500 + 80 * text.length);
  }

  async function copy(text) {
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(text);
    } else {
      // An office network's plain HTTP has no clipboard API.
      const fill = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", fill, { once: true });
      document.execCommand("copy");
    }
    toast(toastBox.dataset.copied);
  }

  function setDrawer(open) {
    if (!drawerButton || open === document.body.classList.contains("drawer-open")) return;
    document.body.classList.toggle("drawer-open", open);
    drawerButton.setAttribute("aria-expanded", open);
    (open ? document.querySelector(".navigation a") : drawerButton).focus();
  }

  function closeMenus(except) {
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu === except;
  }

  document.addEventListener("click", ({ target }) => {
    closeMenus(target.closest("details.menu"));
    if (target.closest("[data-drawer]")) setDrawer(true);
    else if (target.matches(".shell")) setDrawer(false);
    const source = target.closest("[data-copy]")?.dataset.copy;
    if (source) copy(document.querySelector(source).textContent);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    document.querySelector("details.menu[open] > summary")?.focus();
    closeMenus();
    setDrawer(false);
  });
  matchMedia("(min-width: 861px)").addEventListener("change", () => setDrawer(false));
  document.addEventListener("submit", ({ target }) => {
    const next = target.querySelector("[data-this-address]");
    if (next) next.value = location.pathname + location.search;
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = document.querySelector("meta[name=csrf-token]").content;
  });
  document.addEventListener("htmx:sendError", () => toast(toastBox.dataset.offline));
  document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
    const isPlain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    toast(isPlain ? xhr.responseText : toastBox.dataset.failed);
  });

  return { toast, copy };
})();
