// The event, kept up to date.

/**
 * @typedef {object} Game
 * @property {number} board
 * @property {number} white
 * @property {number} black
 * @property {string | null} result
 * @property {string | null} decided_by
 * @property {number | null} claimed_by
 * @property {boolean} disputed
 * @property {boolean} on_clock
 * @typedef {{ started_ms: number | null, paused: boolean, byes: Record<number, string>, games: Game[] }} Round
 * @typedef {{ number: number, name: string, title: string, rating: number, out: boolean, requested_byes: Record<number, string>, has_phone: boolean }} Player
 * @typedef {object} Standing
 * @property {number} rank
 * @property {number} number
 * @property {string} name
 * @property {string} title
 * @property {number} rating
 * @property {number} points
 * @property {number} buchholz
 * @property {number} buchholz_cut1
 * @property {number} sonneborn_berger
 * @property {string} colors
 * @property {string[]} rounds
 * @typedef {object} Event
 * @property {number} id
 * @property {number} version
 * @property {{ name: string, system: string, default_minutes: number, cut1_first: boolean } & Record<string, unknown>} settings
 * @property {number} rounds_planned
 * @property {number} rounds_counted
 * @property {Player[]} players
 * @property {Round[]} rounds
 * @property {Standing[]} standings
 */
import { request } from "../hall/api.js";

const ASK_EVERY_MS = 1000;

/** @type {Record<string, string>} */
export const BYES = { zero: "no points", half: "half a point", full: "one point", pairing: "one point" };

/** How far the hall's clock is ahead of this device's. */
let skewMs = 0;
export const hallTime = () => Date.now() + skewMs;

/** @param {string} result */
export const spelled = (result) => (result === "1/2" ? "½–½" : result.includes("/") ? result.replaceAll("-", "−") : result.replace("-", "–"));

/** @param {number} points */
export const halves = (points) => String(points).replace(/^0\.5$|\.5$/, "½");

/**
 * @param {{ players: { number: number, name: string }[] }} event
 * @returns {(number: number) => string}
 */
export function namesOf(event) {
  const names = new Map(event.players.map((player) => [player.number, player.name]));
  return (number) => names.get(number) ?? "?";
}

/**
 * @template T
 * @param {string} kind `event` or `arena`.
 * @param {(event: T | null) => void} show Is called with each new version, or null if there is no event.
 * @param {(error: Error | null) => void} report Is called after each look.
 */
export function follow(kind, show, report) {
  /** @type {number | null | undefined} */
  let shown;
  let looking = Promise.resolve();
  async function look() {
    try {
      const { version, now_ms } = await request("GET", `${kind}/version`);
      skewMs = now_ms - Date.now();
      if (version !== shown) show(version ? await request("GET", kind) : null);
      shown = version;
      report(null);
    } catch (error) {
      report(/** @type {Error} */ (error));
    }
  }
  // One at a time, so that an older version cannot arrive after a newer.
  const queue = () => (looking = looking.then(look));
  const poll = () => queue().then(() => setTimeout(poll, ASK_EVERY_MS));
  addEventListener("hall-changed", queue);
  void poll();
}
