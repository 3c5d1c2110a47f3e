// The Arena as the hall tells it.

/**
 * @typedef {object} Game
 * @property {number} number
 * @property {number} board
 * @property {number} white
 * @property {number} black
 * @property {number} paired_ms
 * @property {boolean} on_clock
 * @property {number | null} move_by_ms
 * @property {number | null} ended_ms
 * @property {string | null} result
 * @property {number} plies
 * @property {boolean} white_berserk
 * @property {boolean} black_berserk
 * @property {boolean} late
 * @property {boolean} can_undo
 * @typedef {"waiting" | "playing" | "resting" | "paused"} Status
 * @typedef {{ number: number, name: string, rating: number, status: Status, since_ms: number, pausing: boolean, has_phone: boolean }} Player
 * @typedef {{ result: string, berserk: boolean, fire: boolean, points: number }} Entry
 * @typedef {{ rank: number, name: string, rating: number, score: number, performance: number | null, on_fire: boolean, games: Entry[] }} Standing
 * @typedef {{ starts_ms: number | null, closes_ms: number | null, ends_ms: number | null }} Times
 * @typedef {object} Arena
 * @property {number} id
 * @property {number} version
 * @property {{ name: string, control: string, boards: number, first_board: number, white_side: string, series: string, scoring: object, series_rules: { best: number, points: number[], aliases: Record<string, string> } }} settings
 * @property {Times} times
 * @property {number[]} closed_boards
 * @property {number[]} by_hand
 * @property {Player[]} players
 * @property {Game[]} games
 * @property {Standing[]} standings
 */
import { meant } from "../event/follow.js";
import { written } from "../feed.js";
import { request } from "../hall/api.js";

/**
 * @param {object} change
 * @param {number} [version] The one that it is based on, if not the one that is shown.
 * @returns {Promise<{ logged: string, version: number }>}
 */
export const change = (change, version) => request("POST", meant("arena/changes", version), change);

/** @param {object} deed */
export const logged = async (deed) => `${(await change(deed)).logged}.`;

/**
 * @param {Times} times
 * @param {number} now
 */
export function progress({ starts_ms, closes_ms, ends_ms }, now) {
  if (starts_ms === null || closes_ms === null || ends_ms === null) return { phase: "gathering", text: "Not started" };
  if (now >= ends_ms) return { phase: "over", text: "The Arena is over" };
  if (now < starts_ms) return { phase: "gathering", text: `Starts in ${written(starts_ms - now)}` };
  const left = `${written(ends_ms - now)} left`;
  return now < closes_ms ? { phase: "running", text: left } : { phase: "closing", text: `${left}, no new games` };
}

/**
 * What is left of White's countdown, if one runs.
 * @param {{ move_by_ms: number | null }} game
 * @param {number} now
 */
export const countdown = ({ move_by_ms }, now) => (move_by_ms === null ? "" : written(Math.max(0, move_by_ms - now)));

/** @param {Arena} arena */
export const inPlay = (arena) => arena.games.filter((game) => game.ended_ms === null).sort((one, other) => one.board - other.board);

/**
 * Those who have not said “back” after a game, the longest away first.
 * @param {Arena} arena
 */
export const notBack = (arena) => arena.players.filter(({ status }) => status === "resting").sort((one, other) => one.since_ms - other.since_ms);
