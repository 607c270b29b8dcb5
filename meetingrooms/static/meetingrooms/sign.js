// Keeps a door sign up to date, and says so when it cannot. It never reloads: a browser's error page would stay.
{
  const PAUSE = 10_000, PATIENCE = 25_000;
  let heardAt = Date.now();

  async function refresh() {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), PAUSE);
    try {
      const response = await fetch(location.href, { cache: "no-store", signal: timeout.signal });
      // A proxy's or a guest network's page has no sign in it.
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const sign = page.querySelector("main.sign"), shown = document.querySelector("main.sign");
      if (sign) {
        if (!sign.isEqualNode(shown)) shown.replaceWith(sign);
        document.documentElement.lang = page.documentElement.lang;
        heardAt = Date.now();
      }
    } catch {
      // It shows as lost once the patience has run out.
    }
    clearTimeout(timer);
    showContact();
    setTimeout(refresh, PAUSE);
  }

  function showContact() {
    document.body.classList.toggle("no-contact", Date.now() - heardAt > PATIENCE);
  }

  setTimeout(refresh, PAUSE);
  setInterval(showContact, 1000);
}
