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
 * @property {[boolean, boolean]} moved
 * @property {boolean} can_undo
 * @typedef {{ started_ms: number | null, paused: boolean, byes: Record<number, string>, games: Game[] }} Round
 * @typedef {{ id: number, number: number, name: string, title: string, rating: number, out: boolean, fixed_board: number | null, requested_byes: Record<number, string>, has_phone: boolean }} Player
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
 * @property {number} direct_encounter
 * @property {number} wins
 * @property {number} games_won
 * @property {Record<string, number>} [other_tie_breaks]
 * @property {string} colors
 * @property {string[]} rounds
 * @typedef {object} Event
 * @property {number} id
 * @property {number} version
 * @property {{ name: string, system: string, control: string, cut1_first: boolean, tie_breaks: string } & Record<string, unknown>} settings
 * @property {number} rounds_planned
 * @property {number} rounds_counted
 * @property {string[]} tie_breaks
 * @property {Record<string, number>} bye_points
 * @property {number | null} default_time_ends_ms
 * @property {[number, number][]} kept_apart
 * @property {number[]} by_hand
 * @property {Player[]} players
 * @property {Round[]} rounds
 * @property {Standing[]} standings
 */
import { request } from "../hall/api.js";
import { meant } from "./follow.js";

/** @type {Record<string, { name: string, heading: string, of?: (row: Standing) => string | number }>} */
export const TIE_BREAKS = {
  buchholz: { name: "Buchholz", heading: "Buchholz", of: (row) => halves(row.buchholz) },
  "buchholz-cut1": { name: "Buchholz cut-1", heading: "Cut-1", of: (row) => halves(row.buchholz_cut1) },
  "buchholz-cut2": { name: "Buchholz cut-2", heading: "Cut-2" },
  "buchholz-median1": { name: "Buchholz median-1", heading: "Median" },
  "buchholz-median2": { name: "Buchholz median-2", heading: "Median-2" },
  "sonneborn-berger": { name: "Sonneborn-Berger", heading: "S-B", of: (row) => halves(row.sonneborn_berger) },
  "sonneborn-berger-cut1": { name: "Sonneborn-Berger cut-1", heading: "S-B cut" },
  "direct-encounter": { name: "Direct encounter", heading: "Direct", of: (row) => row.direct_encounter || "" },
  wins: { name: "Wins, played or not", heading: "Wins", of: (row) => row.wins },
  "games-won": { name: "Games won over the board", heading: "Won", of: (row) => row.games_won },
  "games-with-black": { name: "Games with Black", heading: "Blacks" },
  "wins-with-black": { name: "Wins with Black", heading: "B. wins" },
  "rounds-elected": { name: "Rounds elected to play", heading: "Elected" },
  progressive: { name: "Progressive scores", heading: "Progr." },
  "progressive-cut1": { name: "Progressive scores cut-1", heading: "Progr. cut" },
  koya: { name: "Koya", heading: "Koya" },
  "opponents-rating": { name: "Opponents’ average rating", heading: "ARO" },
  "opponents-rating-cut1": { name: "Opponents’ average rating cut-1", heading: "ARO cut" },
  rating: { name: "Own rating", heading: "Rtg" },
  "pairing-number": { name: "Pairing number", heading: "Seed" },
  none: { name: "None at all", heading: "" },
};

/**
 * @param {{ bye_points: Record<string, number> }} event
 * @param {string} bye
 */
export function worthOf({ bye_points }, bye) {
  const points = bye_points[bye];
  return { 0: "no points", 0.5: "half a point", 1: "one point" }[points] ?? `${halves(points)} points`;
}

/** @param {string} result */
export const spelled = (result) => (result === "1/2" ? "½–½" : /\d/.test(result) ? result.replace("1/2", "½").replace("-", "–") : result.replaceAll("-", "−"));

/** @param {number} points */
export const halves = (points) => String(points).replace(/\b0(?=\.(5|25|75)$)/, "").replace(/\.(5|25|75)$/, (part) => ({ ".25": "¼", ".75": "¾" })[part] ?? "½");

/**
 * @param {{ players: { number: number, name: string }[] }} event
 * @returns {(number: number) => string}
 */
export function namesOf(event) {
  const names = new Map(event.players.map((player) => [player.number, player.name]));
  return (number) => names.get(number) ?? "?";
}

/**
 * @param {object} change
 * @param {number} [version] The one that it is based on, if not the one that is shown.
 * @returns {Promise<{ logged: string, version: number }>}
 */
export const change = (change, version) => request("POST", meant("event/changes", version), change);

/**
 * Who has no game in that round, and why. Those who have withdrawn are left out.
 * @param {Event} event
 * @param {Round} round
 */
export function sittingOut(event, { games, byes }) {
  const seated = new Set(games.flatMap(({ white, black }) => [white, black]));
  return event.players.filter(({ number, out }) => !seated.has(number) && !(out && (byes[number] ?? "zero") === "zero"))
    .map((player) => ({ player, why: byes[player.number] ? `Bye: ${worthOf(event, byes[player.number])}` : "Sits out" }));
}
