// A socket that comes back by itself.
const SIGNED_OUT = 4401;
const PATIENCE = 20_000;

export class Connection {
  #socket;
  #failures = 0;
  #unsent = [];
  #timer;

  // `listener` has opened(), lost(), signedOut() and received(change).
  constructor(listener) {
    this.listener = listener;
    addEventListener("online", () => this.isOpen || this.#open());
    this.#open();
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send(frame) {
    if (!this.isOpen) return this.#unsent.push(frame);
    this.#socket.send(JSON.stringify(frame));
    // A network that changes under a phone leaves the socket open and silent.
    this.#timer ??= setTimeout(() => this.#reopenLater(), PATIENCE);
  }

  #open() {
    this.#abandon();
    // A new socket would speak for whoever has signed in since.
    if (this.#socket && unsent.hasSignInChanged()) return this.listener.signedOut();
    const socket = (this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/assistant/`));
    socket.onopen = () => {
      this.#failures = 0;
      this.listener.opened(this.#unsent.length > 0);
      for (const frame of this.#unsent.splice(0)) this.send(frame);
    };
    socket.onmessage = ({ data }) => {
      this.#clearTimer();
      this.listener.received(JSON.parse(data));
    };
    socket.onclose = ({ code }) => (code === SIGNED_OUT ? this.listener.signedOut() : this.#reopenLater());
  }

  #reopenLater() {
    this.#abandon();
    this.listener.lost();
    if (this.#failures) isSignedOut().then((isSo) => isSo && this.listener.signedOut());
    const pause = Math.min(250 * 2 ** this.#failures++, 10_000) * (0.5 + Math.random());
    this.#timer = setTimeout(() => this.#open(), pause);
  }

  #abandon() {
    this.#clearTimer();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #clearTimer() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}

// A browser does not say why a socket was refused.
async function isSignedOut() {
  const response = await fetch("/", { method: "HEAD", redirect: "manual" }).catch(() => null);
  return response?.type === "opaqueredirect";
}
