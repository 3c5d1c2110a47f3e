const RETRY_MS = 1000;

/**
 * @typedef {object} SocketListener
 * @property {number} silenceMs The connection is taken for lost after this long with no sign of life.
 * @property {() => void} [opened]
 * @property {(message: any) => void} heard
 * @property {() => void} lost
 */

/** A WebSocket for JSON, which connects again whenever it is lost. */
export class ReconnectingSocket {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #url;
  #listener;

  /**
   * @param {URL} url With `http` or `https`.
   * @param {SocketListener} listener
   */
  constructor(url, listener) {
    this.#url = url.href.replace(/^http/, "ws").replace(/#.*/, "");
    this.#listener = listener;
    this.#connect();
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /**
   * Nothing is kept for later.
   * @param {string} text
   */
  send(text) {
    if (this.isOpen) this.#socket?.send(text);
  }

  /** Counts the silence afresh. */
  noteAlive() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), this.#listener.silenceMs);
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onclose = socket.onerror = socket.onmessage = null;
    socket.close();
  }

  #lose() {
    this.close();
    this.#timer = setTimeout(() => this.#connect(), RETRY_MS);
    this.#listener.lost();
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.#url));
    this.noteAlive();
    socket.onclose = socket.onerror = () => this.#lose();
    socket.onopen = () => this.#listener.opened?.();
    socket.onmessage = ({ data }) => {
      this.noteAlive();
      this.#listener.heard(JSON.parse(data));
    };
  }
}
