// Keeps the bell's count up to date. Only a tab that is in view holds a socket.
{
  const SIGNED_OUT = 4401;
  let socket, timer;
  let failures = 0;

  function show(unread) {
    for (const badge of document.querySelectorAll(".bell .count")) {
      badge.hidden = !unread;
      badge.textContent = unread > 99 ? "99+" : unread;
    }
    const list = document.getElementById("notifications");
    if (list && Number(list.dataset.unread) !== unread) list.dispatchEvent(new Event("outdated"));
  }

  function connect() {
    clearTimeout(timer);
    if (socket) {
      socket.onmessage = socket.onclose = null;
      // Closing one that is still connecting logs an error.
      const old = socket;
      if (old.readyState === WebSocket.CONNECTING) old.onopen = () => old.close();
      else old.close();
    }
    if (document.hidden) return;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/notifications/`);
    socket.onmessage = ({ data }) => {
      failures = 0;
      show(JSON.parse(data).unread);
    };
    socket.onclose = ({ code }) => {
      if (code === SIGNED_OUT) return show(0);
      timer = setTimeout(connect, Math.min(1000 * 2 ** failures++, 30_000) * (0.5 + Math.random()));
    };
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
}
