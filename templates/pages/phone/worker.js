// Answers with one fixed page when the portal cannot be reached. It stores nothing, and never holds a punch back.
const PAGE = {{ page|safe }};
const HEADERS = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": {{ policy|safe }} };

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { mode, method } = event.request;
  if (mode !== "navigate" || method !== "GET") return;
  event.respondWith(fetch(event.request).catch(() => new Response(PAGE, { headers: HEADERS })));
});
