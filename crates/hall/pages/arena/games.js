// The Arena's start and end, its games, and who is keeping it waiting.

/** @import { Arena, Game } from "./model.js" */
import { settle } from "../action.js";
import { find, make, write } from "../dom.js";
import { hallTime } from "../event/follow.js";
import { namesOf, spelled } from "../event/model.js";
import { attempt, onSubmit } from "../hall/api.js";
import { renew } from "../play/renew.js";
import { openGame, showGame } from "./game.js";
import { countdown, inPlay, logged, notBack, progress } from "./model.js";

const earlier = find("#earlier", HTMLDetailsElement);
const start = find("#start", HTMLFormElement);
const end = find("#end", HTMLButtonElement);
const playing = find("#games", HTMLElement);
const away = find("#not-back", HTMLElement);

/** @type {Arena | undefined} */
let arena;

/** @param {Game} game */
function remarks({ result, ended_ms, plies, white_berserk, black_berserk, late }) {
  const berserk = ["", "White berserk", "Black berserk", "both berserk"][Number(white_berserk) + 2 * Number(black_berserk)];
  return ended_ms !== null && !result ? "Cancelled" : [result && `${plies} plies`, berserk, late && "too late to count"].filter(Boolean).join(" · ");
}

/**
 * @param {Game} game
 * @param {(number: number) => string} name
 */
function entry(game, name) {
  const made = make("button", { type: "button", className: "entry", onclick: () => arena && openGame(arena, arena.games[game.number - 1]) },
    make("b", {}, String(game.board)),
    make("span", { className: "who" }, make("span", {}, name(game.white)), make("span", {}, name(game.black)), make("small", {}, remarks(game))),
    make("span", { className: game.result ? "score" : "times" }, game.result ? spelled(game.result) : statusOf(game)));
  made.dataset.game = String(game.number);
  return made;
}

/** @param {Game} game */
function statusOf(game) {
  if (!arena || game.ended_ms !== null) return "";
  if (progress(arena.times, hallTime()).phase === "over") return "Will not count";
  return game.on_clock && !arena.by_hand.includes(game.board) ? countdown(game, hallTime()) : "By hand";
}

/** @param {Arena} latest */
export function showGames(latest) {
  arena = latest;
  tickGames();
  const [name, finished] = [namesOf(arena), arena.games.filter((game) => game.ended_ms !== null)];
  renew(playing, inPlay(arena).map((game) => entry(game, name)));
  earlier.hidden = finished.length === 0;
  finished.sort((one, other) => (other.ended_ms ?? 0) - (one.ended_ms ?? 0));
  if (earlier.open) renew(find("#finished", HTMLElement), finished.map((game) => entry(game, name)));
  renew(find(".bar", HTMLElement, away), notBack(arena).map(({ number, name }) =>
    make("button", { type: "button", value: String(number), ariaLabel: `${name} is back`, onclick: () => attempt(away, () => logged({ do: "back", player: number })) }, name)));
}

export function tickGames() {
  if (!arena) return;
  const { phase, text } = progress(arena.times, hallTime());
  write(find("#progress", HTMLElement), text);
  const [deed, label] = phase === "gathering" ? ["call-off", "Call off the start"] : ["end", "End now"];
  if (end.value && end.value !== deed) settle(false);
  Object.assign(end, { value: deed });
  write(end, label);
  start.hidden = arena.times.starts_ms !== null;
  end.hidden = !start.hidden || phase === "over";
  away.hidden = phase !== "running" || notBack(arena).length === 0;
  for (const game of inPlay(arena)) {
    const times = playing.querySelector(`[data-game="${game.number}"] .times`);
    if (times) write(times, statusOf(game));
  }
  showGame(arena);
}

/** @param {{ board: number, problem: string, code: string }[]} problems */
export function showProblems(problems) {
  renew(find("#problems", HTMLElement), problems.map(({ board, problem, code }) => {
    const onclick = () => attempt(playing, () => logged({ do: "by-hand", board, by_hand: true }));
    const isDead = ["silent", "silent-and-idle", "not-set"].includes(code);
    return make("li", {}, make("span", {}, `Board ${board}: ${problem}.`), isDead && make("button", { type: "button", onclick }, "Run it by hand"));
  }));
}

earlier.addEventListener("toggle", () => arena && showGames(arena));
onSubmit(start, ({ in_seconds }) => logged({ do: "start", in_seconds: Number(in_seconds) }));
end.addEventListener("click", () => {
  // The start may come while the question is open, so what was asked is what is sent.
  const deed = { do: end.value };
  if (confirm(`${end.textContent}?`)) void attempt(end, () => logged(deed));
});
