import { redraw } from "../ui/dom.js";
import { access } from "./api.js";

const SIGNED_OUT = 4401;
/** The server has fewer events than this page, as after a backup is restored. */
const AHEAD = 4409;
const FIRST_WAIT = 250;
const LONGEST_WAIT = 5000;

/** @type {Set<Socket>} */
const sockets = new Set();

export const anyDropped = () => [...sockets].some((socket) => socket.dropped);

/** After a sleep or a change of network, a socket may be dead without knowing it. */
export function reconnectAll() {
  for (const socket of sockets) socket.connect();
}

/** A websocket of JSON frames that reconnects until its signal aborts. */
export class Socket {
  dropped = false;
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #wait = FIRST_WAIT;
  #listener;

  /**
   * @param {{path: () => string, frame: (value: any) => void, opened?: () => void}} listener
   * @param {AbortSignal} signal
   */
  constructor(listener, signal) {
    this.#listener = listener;
    if (signal.aborted) return;
    sockets.add(this);
    signal.addEventListener("abort", () => this.close());
    this.connect();
  }

  connect() {
    this.#hangUp();
    const socket = new WebSocket(new URL(this.#listener.path(), location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.onopen = () => {
      this.dropped = false;
      this.#listener.opened?.();
      redraw();
    };
    socket.onmessage = (message) => {
      this.#wait = FIRST_WAIT;
      this.#listener.frame(JSON.parse(message.data));
    };
    socket.onclose = ({ code }) => {
      this.dropped = true;
      // The spread keeps a room of viewers from all returning at once.
      this.#timer = setTimeout(() => this.connect(), this.#wait * (0.5 + Math.random()));
      this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT);
      if (code === SIGNED_OUT) access.dispatchEvent(new Event("refused"));
      if (code === AHEAD) location.reload();
      redraw();
    };
  }

  close() {
    this.#hangUp();
    sockets.delete(this);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }
}
