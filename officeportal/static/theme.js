// Runs before the first paint, so that a dark page never flashes white.
// The key is the Django admin's, so one choice holds in both.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  const root = document.documentElement;
  const apply = () => {
    const chosen = localStorage.getItem("theme");
    root.dataset.theme = chosen === "dark" || chosen === "light" ? chosen : systemTheme();
  };
  apply();
  system.addEventListener("change", apply);
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const wanted = root.dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", wanted === systemTheme() ? "auto" : wanted);
    apply();
  });
}
