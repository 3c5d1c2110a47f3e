// The connection to the clock, which mends itself.

/**
 * @typedef {"left" | "right"} Side
 * @typedef {"white" | "black"} Color
 * @typedef {object} Player Bluetooth does not carry the optional fields, here or in the state.
 * @property {number} remaining_ms
 * @property {number} delay_ms
 * @property {number} over_ms
 * @property {number} moves
 * @property {number} period
 * @property {number} [illegal_moves]
 * @property {boolean} flag
 * @property {boolean} [overtime]
 * @property {boolean} [berserk]
 * @property {boolean} [present]
 * @typedef {object} State
 * @property {"setup" | "ready" | "running" | "paused" | "frozen" | "over"} phase
 * @property {number} game
 * @property {Color} turn
 * @property {Side} white_side
 * @property {string} control
 * @property {Color | null} first_flag
 * @property {string | null} result
 * @property {string | null} proposed_result
 * @property {string | null} [proposed_for]
 * @property {number | null} [starts_in_ms]
 * @property {number | null} [away_ms]
 * @property {string | null} [away_cause]
 * @property {number | null} [default_time_ms]
 * @property {number | null} [first_move_ms]
 * @property {Player} white
 * @property {Player} black
 * @property {Record<Side, string>} display
 * @property {string[]} faults
 * @typedef {{ segments: number, colon: boolean }} Digit
 * @typedef {object} Frame
 * @property {State} state
 * @property {{ windows: Record<Side, { digits: Digit[], marks: Record<string, boolean> }>, buzzer: boolean }} face
 * @property {string | null} prompt What a menu is asking for.
 * @property {string} [record] Differs whenever the record has grown.
 * @property {Side} lever_down
 * @property {boolean} simulated
 * @property {boolean} unlocked
 * @typedef {{ error: string, code?: string } | null} Refusal A sentence to show, and a code to decide on. Null when
 *   the clock agreed.
 */

const RETRY_MS = 1000;
/** The clock sends a frame at least every second. */
const SILENCE_MS = 5000;
const OFFLINE = { error: "the clock is not answering" };
const TOKEN_KEY = "flagfall-token";

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {((refusal: Refusal) => void)[]} */
  #waiting = [];
  #onFrame;

  /** @param {(frame: Frame | null) => void} onFrame Gets null while the clock is out of reach. */
  constructor(onFrame) {
    this.#onFrame = onFrame;
    this.#connect();
  }

  /** @param {string} command */
  command(command) {
    return this.#send({ command });
  }

  /** @param {string} token */
  async unlock(token) {
    const refusal = await this.#send({ token });
    if (!refusal) localStorage.setItem(TOKEN_KEY, token);
    return refusal;
  }

  /**
   * @param {Blob} script
   * @returns {Promise<Refusal>}
   */
  async load(script) {
    const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)?.trim()}` };
    try {
      const reply = await (await fetch("api/v1/load", { method: "POST", headers, body: script })).json();
      return reply.error ? reply : null;
    } catch {
      return OFFLINE;
    }
  }

  /**
   * Nothing is queued while offline: a press delivered later would be charged later.
   * @param {{ command: string } | { token: string }} message
   * @returns {Promise<Refusal>}
   */
  #send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.resolve(OFFLINE);
    this.#socket.send(JSON.stringify(message));
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #connect() {
    const socket = new WebSocket(new URL("panel", location.href.replace(/^http/, "ws")));
    this.#socket = socket;
    const lose = () => {
      clearTimeout(silence);
      socket.onclose = socket.onmessage = null;
      socket.close();
      for (const resolve of this.#waiting.splice(0)) resolve(OFFLINE);
      this.#onFrame(null);
      setTimeout(() => this.#connect(), RETRY_MS);
    };
    let silence = setTimeout(lose, SILENCE_MS);
    socket.onclose = lose;
    socket.onopen = () => {
      const token = localStorage.getItem(TOKEN_KEY);
      if (token) void this.#send({ token });
    };
    socket.onmessage = (event) => {
      clearTimeout(silence);
      silence = setTimeout(lose, SILENCE_MS);
      /** @type {{ frame: Frame } | { reply: string | null, code: string }} */
      const message = JSON.parse(event.data);
      if ("frame" in message) this.#onFrame(message.frame);
      else this.#waiting.shift()?.(message.reply ? { error: message.reply, code: message.code } : null);
    };
  }
}
