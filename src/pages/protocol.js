// The clock's Bluetooth bytes, as docs/bluetooth.md gives them.

/** @import { Color, Player, Refusal, State } from "./link.js" */

/** @param {number} number */
const uuid = (number) => `f1a6000${number}-7c3b-4d52-9e81-5b0c2a64d8e7`;
export const [SERVICE, STATE, CONTROL, GAME, COMMAND] = [1, 2, 3, 4, 5].map(uuid);
export const NAME_PREFIX = "Flagfall ";

/** @type {State["phase"][]} */
const PHASES = ["setup", "ready", "running", "paused", "frozen", "over"];
/** @type {Color[]} */
const COLORS = ["white", "black"];
const RESULTS = [null, "1-0", "0-1", "1/2", "+/-", "-/+", "-/-"];
const [HOURGLASS, UPCOUNT] = [1, 2];
const PART_BYTES = 15;
/** From status 1. These need no further read, and a clock of the first release gives them too. */
const STATUS_CODES = ["refused", "malformed", "other-game", "id-in-use"];

/**
 * The state `passed` milliseconds after `value` arrived.
 * @param {DataView} value
 * @param {number} passed
 */
export function decodeState(value, passed) {
  if (value.byteLength !== 20 || value.getUint8(0) !== 1) throw new Error("this page cannot read that clock's version");
  const [status, results] = [value.getUint8(2), value.getUint8(3)];
  const [phase, mover, counting] = [PHASES[status & 7], (status >> 3) & 1, results >> 6];
  const flags = [Boolean(status & 0x20), Boolean(status & 0x40)];
  const times = [value.getInt32(4, true), value.getInt32(8, true)];
  const delay = value.getUint16(18, true) * 10;
  const running = phase === "running" ? passed : 0;
  const taken = Math.min(Math.max(running - delay, 0), counting === UPCOUNT ? Infinity : times[mover]);
  times[mover] -= taken;
  if (counting === HOURGLASS && !flags[1 - mover]) times[1 - mover] += taken;
  /** @type {Player[]} */
  const [white, black] = times.map((time, index) => ({
    remaining_ms: Math.max(time, 0),
    over_ms: Math.max(-time, 0),
    delay_ms: index === mover ? Math.max(delay - running, 0) : 0,
    moves: value.getUint16(12 + 2 * index, true),
    period: value.getUint8(16 + index) & 0x7f,
    flag: flags[index],
  }));
  return {
    phase,
    turn: COLORS[mover],
    white_side: status & 0x10 ? /** @type {const} */ ("right") : /** @type {const} */ ("left"),
    first_flag: flags.includes(true) ? COLORS[status >> 7] : null,
    result: RESULTS[results & 7],
    proposed_result: RESULTS[(results >> 3) & 7],
    white,
    black,
  };
}

/**
 * @param {number} id
 * @param {number} game
 * @param {string} command
 */
export function encodeRequest(id, game, command) {
  const body = [game & 0xff, game >> 8, ...new TextEncoder().encode(command)];
  const count = Math.ceil(body.length / PART_BYTES);
  return Array.from({ length: count }, (_, index) => {
    const part = body.slice(index * PART_BYTES, (index + 1) * PART_BYTES);
    const write = Uint8Array.of(0, 0, 0, 0, index + 1 < count ? index | 0x80 : index, ...part);
    new DataView(write.buffer).setUint32(0, id, true);
    return write;
  });
}

/**
 * @param {number} id
 * @param {DataView} value
 * @returns {Refusal} Why the request was not carried out.
 */
export function decodeReply(id, value) {
  if (value.byteLength < 5 || value.getUint32(0, true) !== id) return { error: "the clock did not reply" };
  const [status, error] = [value.getUint8(4), new TextDecoder().decode(value.buffer.slice(value.byteOffset + 5))];
  return status === 0 ? null : { error, code: STATUS_CODES[status - 1] };
}
