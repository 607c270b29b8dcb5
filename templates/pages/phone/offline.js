document.querySelector("button").addEventListener("click", () => location.reload());
// The browser's "online" comes before the network works, and not at all when it was the portal that was away.
setInterval(() => document.hidden || fetch("/healthz").then(({ ok }) => ok && location.reload(), () => {}), 3000);
