/** @import { Event, Standing } from "./model.js" */
import { make } from "../dom.js";
import { BYES, halves, namesOf, spelled } from "./model.js";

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

/** @param {Event} event */
export function standingsTable({ settings, standings, rounds, rounds_counted }) {
  /** @typedef {[string, string, (row: Standing) => string | number]} Column */
  /** @type {Column[]} */
  const buchholz = [["Buchholz", "", (row) => halves(row.buchholz)], ["Cut-1", "", (row) => halves(row.buchholz_cut1)]];
  if (settings.cut1_first) buchholz.reverse();
  /** @type {Column[]} */
  const results = rounds.slice(0, rounds_counted).map((_, index) => [`R${index + 1}`, "minor extra", (row) => row.rounds[index].replace("=", "½")]);
  const isOver = rounds[rounds_counted - 1]?.games.every((game) => game.result);
  const caption = rounds_counted ? `Standings ${isOver ? "after" : "during"} round ${rounds_counted}` : "No game has a result yet";
  const isSwiss = settings.system === "swiss";
  return table(caption, [
    ["Rank", "", (row) => row.rank],
    ["No.", "minor extra", (row) => row.number],
    ["Name", "name", (row) => `${row.title} ${row.name}`.trim()],
    ["Rating", "minor extra", (row) => row.rating || ""],
    ...(results.length <= 13 ? results : []),
    ["Points", "main", (row) => halves(row.points)],
    ...(isSwiss ? buchholz : []),
    ["S-B", isSwiss ? "extra" : "", (row) => row.sonneborn_berger],
    ["Colors", "minor", (row) => row.colors],
  ], standings);
}

/** @param {Event} event */
export function pairingsTable(event) {
  const [round, name] = [event.rounds.at(-1), namesOf(event)];
  const players = new Map(event.players.map((player) => [player.number, player]));
  const rating = (/** @type {number} */ number) => String(players.get(number)?.rating || "");
  const games = (round?.games ?? []).map(({ board, white, black, result }) =>
    [String(board), name(white), rating(white), result ? spelled(result) : "", name(black), rating(black)]);
  const byes = Object.entries(round?.byes ?? {}).filter(([number, bye]) => bye !== "zero" || !players.get(Number(number))?.out)
    .map(([number, bye]) => ["", name(Number(number)), rating(Number(number)), "", `Bye: ${BYES[bye]}`, ""]);
  const headings = [["Board", "main"], ["White", "name"], ["Rating", "minor extra"], ["Result", "main result"], ["Black", "name"], ["Rating", "minor extra"]];
  return table(
    round ? `Round ${event.rounds.length} of ${event.rounds_planned}` : "No round has been paired yet",
    headings.map(([heading, className], index) => [heading, className, (/** @type {string[]} */ row) => row[index]]),
    [...games, ...byes],
  );
}
