// The boards, live: a connection that mends itself, and the counting between its messages.

/**
 * @typedef {"white" | "black"} Color
 * @typedef {object} Row
 * @property {number} board
 * @property {string} white
 * @property {string} black
 * @property {string} status
 * @property {string} result
 * @property {string} proposed_result
 * @property {Color | ""} running
 * @property {number} move
 * @property {string} control
 * @property {string} clock
 * @property {string} phase
 * @property {string} white_side
 * @property {"down" | "hourglass" | "upcount"} counting
 * @property {number} white_ms
 * @property {number} black_ms
 * @property {number} delay_ms
 * @property {boolean} white_flag
 * @property {boolean} black_flag
 * @property {boolean} stale
 * @property {boolean} low_battery
 * @property {string} battery
 * @property {string} faults
 * @property {string} pgn_trouble
 */

const RETRY_MS = 1000;
/** The server says something every two seconds. */
const SILENCE_MS = 6000;
/** A time that is higher by less than this is the network's doing, not an arbiter's. */
const JITTER_MS = 1500;

/** @type {Color[]} */
export const COLORS = ["white", "black"];

export class Board {
  /** @type {Row} */
  row;
  #since;
  /** The most that each time may read, so that a late message holds it for a moment and never turns it back. */
  #ceiling = { white: Infinity, black: Infinity };

  /**
   * @param {Row} row
   * @param {number} now
   * @param {Board} [before]
   */
  constructor(row, now, before) {
    this.row = row;
    this.#since = now;
    const { running } = row;
    if (running && before?.row.running === running && before.row.move === row.move) {
      const shown = before.times(now)[running];
      if (row[`${running}_ms`] - shown < JITTER_MS) this.#ceiling[running] = shown;
    }
  }

  /**
   * Milliseconds, negative when counting up.
   * @param {number} now
   */
  times(now) {
    const { running, counting, delay_ms, white_ms, black_ms } = this.row;
    const times = { white: white_ms, black: black_ms };
    if (!running) return times;
    const passed = Math.max(0, now - this.#since - delay_ms);
    const taken = counting === "upcount" ? passed : Math.min(passed, times[running]);
    times[running] = Math.min(times[running] - taken, this.#ceiling[running]);
    if (counting === "hourglass") times[running === "white" ? "black" : "white"] += taken;
    return times;
  }

  /**
   * The same board, stopped where it stands and marked.
   * @param {number} now
   */
  stale(now) {
    const { white, black } = this.times(now);
    return new Board({ ...this.row, white_ms: white, black_ms: black, running: "", stale: true, status: "No signal" }, now);
  }
}

/**
 * `1:29:57` or `4:05`, rounded as the clock rounds; with `tenths`, `0:09.4` under 20 s.
 * @param {number} millis
 */
export function written(millis, tenths = false) {
  if (tenths && millis >= 0 && millis <= 19_900) return `0:${(Math.ceil(millis / 100) / 10).toFixed(1).padStart(4, "0")}`;
  const seconds = millis < 0 ? Math.floor(-millis / 1000) : Math.ceil(millis / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${millis < 0 ? "−" : ""}${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export class Feed {
  /** @type {Map<number, Board>} */
  boards = new Map();
  connected = false;
  #route;
  #greeting;
  #hangUp = () => {};

  /**
   * @param {string} route
   * @param {string} [greeting] Is sent first on each connection.
   */
  constructor(route, greeting) {
    this.#route = route;
    this.#greeting = greeting;
    this.#connect();
  }

  close() {
    this.#hangUp();
  }

  #connect() {
    const socket = new WebSocket(new URL(this.#route, location.href.replace(/^http/, "ws")).href.replace(/#.*/, ""));
    this.#hangUp = () => {
      clearTimeout(timer);
      socket.onclose = socket.onmessage = null;
      socket.close();
    };
    const lose = () => {
      this.#hangUp();
      this.connected = false;
      for (const [number, board] of this.boards) this.boards.set(number, board.stale(performance.now()));
      timer = setTimeout(() => this.#connect(), RETRY_MS);
    };
    let timer = setTimeout(lose, SILENCE_MS);
    socket.onclose = lose;
    socket.onopen = () => this.#greeting && socket.send(this.#greeting);
    socket.onmessage = (event) => {
      clearTimeout(timer);
      timer = setTimeout(lose, SILENCE_MS);
      this.connected = true;
      /** @type {{ numbers?: number[], boards: Row[] }} */
      const { numbers, boards } = JSON.parse(event.data);
      const present = new Set(numbers ?? this.boards.keys());
      for (const number of this.boards.keys()) if (!present.has(number)) this.boards.delete(number);
      for (const row of boards) this.boards.set(row.board, new Board(row, performance.now(), this.boards.get(row.board)));
    };
  }
}
