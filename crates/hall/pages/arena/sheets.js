// Standings with score sheets and flames.

/** @import { Arena, Standing } from "./model.js" */
import { make } from "../dom.js";
import { table } from "../event/tables.js";

/** @param {Standing} row */
export function sheet({ games }) {
  return make("span", { className: "scores" }, ...games.map(({ result, berserk, fire, points }) => {
    const marks = [result, fire && points > 0 && "fire", berserk && "berserk"].filter(Boolean);
    return make("span", { className: marks.join(" "), title: marks.join(", ") }, String(points));
  }));
}

/** @param {Standing} row */
export function score({ on_fire, score }) {
  return make("span", {}, on_fire && make("span", { className: "flame", role: "img", ariaLabel: "On fire" }), String(score));
}

/** @param {Arena} arena */
export function standingsTable({ standings }) {
  return table(standings.length ? "Amber games were on fire, and underlined ones berserk" : "Nobody has joined yet", [
    ["Rank", "", (row) => (row.games.length ? row.rank : "")],
    ["Name", "name", (row) => row.name],
    ["Points by game", "games", sheet],
    ["Performance", "minor extra", (row) => row.performance ?? ""],
    ["Score", "main", score],
  ], standings);
}
