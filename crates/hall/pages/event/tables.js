/** @import { Event, Standing } from "./model.js" */
import { make } from "../dom.js";
import { TIE_BREAKS, halves, namesOf, sittingOut, spelled } from "./model.js";

/**
 * @template Row
 * @param {string} caption
 * @param {[heading: string, className: string, cell: (row: Row) => string | number | Node][]} columns
 * @param {Row[]} rows
 */
export function table(caption, columns, rows) {
  const head = make("tr", {}, ...columns.map(([heading, className]) => make("th", { className, scope: "col" }, heading)));
  const content = (/** @type {string | number | Node} */ value) => (value instanceof Node ? value : String(value));
  const line = (/** @type {Row} */ row) => make("tr", {}, ...columns.map(([, className, cell]) => make("td", { className }, content(cell(row)))));
  return make("table", {}, make("caption", {}, caption), make("thead", {}, head), make("tbody", {}, ...rows.map(line)));
}

/** By a TRF's letters. @type {Record<string, string>} */
const BYES = { U: "bye", F: "bye", H: "½ bye", Z: "–" };

/** @param {Event} event */
export function standingsTable({ standings, rounds, rounds_counted, tie_breaks }) {
  /** @typedef {[string, string, (row: Standing) => string | number]} Column */
  /** @type {Column[]} */
  const tieBreaks = tie_breaks.map((word, index) => [TIE_BREAKS[word].heading, index < 2 ? "" : "later", TIE_BREAKS[word].of ?? ((row) => halves(row.other_tie_breaks?.[word] ?? 0))]);
  /** @type {Column[]} */
  const results = rounds.slice(0, rounds_counted).map((_, index) => [`R${index + 1}`, "minor extra round", (row) => (BYES[row.rounds[index]] ?? row.rounds[index].replace("=", "½"))]);
  const isOver = rounds[rounds_counted - 1]?.games.every((game) => game.result);
  const caption = rounds_counted ? `Standings ${isOver ? "after" : "during"} round ${rounds_counted}` : "No game has a result yet";
  return table(caption, [
    ["Rank", "", (row) => row.rank],
    ["No.", "minor extra", (row) => row.number],
    ["Name", "name", (row) => `${row.title} ${row.name}`.trim()],
    ["Rating", "minor extra", (row) => row.rating || ""],
    ...(results.length <= 13 ? results : []),
    ["Points", "main", (row) => halves(row.points)],
    ...tieBreaks,
    ["Colors", "minor extra colors", (row) => row.colors],
  ], standings);
}

/** @param {Event} event */
export function pairingsTable(event, number = event.rounds.length) {
  const [round, name] = [event.rounds[number - 1], namesOf(event)];
  const players = new Map(event.players.map((player) => [player.number, player]));
  const rating = (/** @type {number} */ number) => String(players.get(number)?.rating || "");
  const games = (round?.games ?? []).map(({ board, white, black, result }) =>
    [String(board), name(white), rating(white), result ? spelled(result) : "", name(black), rating(black)]);
  const byes = (round ? sittingOut(event, round) : []).map(({ player, why }) => ["", player.name, rating(player.number), "", why, ""]);
  const headings = [["Board", "main"], ["White", "name"], ["Rating", "minor extra"], ["Result", "main result"], ["Black", "name"], ["Rating", "minor extra"]];
  return table(
    round ? `Round ${number} of ${event.rounds_planned}` : `Round ${number || 1} has not been paired yet`,
    headings.map(([heading, className], index) => [heading, className, (/** @type {string[]} */ row) => row[index]]),
    [...games, ...byes],
  );
}
