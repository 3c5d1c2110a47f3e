// The Arena's start and end, its games, and their results.

/** @import { Arena, Game } from "./model.js" */
import { find, make, write } from "../dom.js";
import { hallTime, namesOf, spelled } from "../event/model.js";
import { attempt, onSubmit, request } from "../hall/api.js";
import { change, countdown, inPlay, progress } from "./model.js";

const dialog = find("#result", HTMLDialogElement);
const particulars = find("#particulars", HTMLFormElement);
const earlier = find("#earlier", HTMLDetailsElement);
const start = find("#start", HTMLFormElement);
const end = find("#end", HTMLButtonElement);
const outcomes = find("#outcomes", HTMLElement).querySelectorAll("button");
const field = (/** @type {string} */ name) => find(`[name=${name}]`, HTMLInputElement, particulars);

/** @type {Arena | undefined} */
let arena;
let chosen = 0;
/** Only these are sent, so that the clock supplies the rest. @type {Record<string, number | boolean | null>} */
let edits = {};

/**
 * @param {Game} game
 * @param {(number: number) => string} name
 */
function open(game, name) {
  [chosen, edits] = [game.number, {}];
  write(find("h2", HTMLElement, dialog), `Game ${game.number}, board ${game.board}`);
  write(find("#result-players", HTMLElement), `${name(game.white)} – ${name(game.black)}`);
  write(find(".outcome", HTMLElement, dialog), "");
  const isLate = game.ended_ms === null ? Boolean(arena && progress(arena.times, hallTime()).phase === "over") : game.late;
  Object.assign(field("plies"), { value: ["1-0", "0-1", "1/2"].includes(game.result ?? "") ? game.plies : "", placeholder: game.on_clock && !game.result ? "As the clock has counted" : "40, if nobody counted" });
  [field("white_berserk").checked, field("black_berserk").checked, field("late").checked] = [game.white_berserk, game.black_berserk, isLate];
  for (const button of outcomes) button.ariaPressed = String(button.value === game.result);
  find("[value=reopen]", HTMLElement, dialog).hidden = game.ended_ms === null;
  dialog.showModal();
}

/** @param {Game} game */
function remarks({ result, ended_ms, plies, white_berserk, black_berserk, late }) {
  const berserk = ["", "White berserk", "Black berserk", "both berserk"][Number(white_berserk) + 2 * Number(black_berserk)];
  return ended_ms === null ? "" : result ? [`${plies} plies`, berserk, late && "too late to count"].filter(Boolean).join(" · ") : "Cancelled";
}

/**
 * @param {HTMLElement} list
 * @param {Game[]} games
 * @param {(number: number) => string} name
 */
function fill(list, games, name) {
  list.replaceChildren(...games.map((game) => {
    const entry = make("button", { type: "button", className: "entry", onclick: () => open(game, name) },
      make("b", {}, String(game.board)),
      make("span", { className: "who" }, make("span", {}, name(game.white)), make("span", {}, name(game.black)), make("small", {}, remarks(game))),
      make("span", { className: game.result ? "score" : "times" }, game.result && spelled(game.result)));
    entry.dataset.game = String(game.number);
    return entry;
  }));
}

/** @param {Arena} latest */
export function showGames(latest) {
  arena = latest;
  const [name, finished] = [namesOf(arena), arena.games.filter((game) => game.ended_ms !== null)];
  fill(find("#games", HTMLElement), inPlay(arena), name);
  earlier.hidden = finished.length === 0;
  if (earlier.open) fill(find("#finished", HTMLElement), finished.sort((one, other) => (other.ended_ms ?? 0) - (one.ended_ms ?? 0)), name);
  tickGames();
}

export function tickGames() {
  if (!arena) return;
  const { phase, text } = progress(arena.times, hallTime());
  write(find("#progress", HTMLElement), text);
  write(end, phase === "gathering" ? "Call off the start" : "End now");
  start.hidden = arena.times.starts_ms !== null;
  end.hidden = !start.hidden || phase === "over";
  for (const game of inPlay(arena)) {
    write(find(`#games [data-game="${game.number}"] .times`, HTMLElement), game.on_clock ? countdown(game, hallTime()) : "By hand");
  }
}

export async function showProblems() {
  /** @type {{ problems: { board: number, problem: string }[] }} */
  const { problems } = await request("GET", "arena/troubles").catch(() => ({ problems: [] }));
  const lines = problems.map(({ board, problem }) => `Board ${board}: ${problem.replace(/^board \d+'s/, "its")}.`);
  find("#problems", HTMLElement).replaceChildren(...lines.map((line) => make("li", {}, line)));
}

/** @param {object} deed */
function decide(deed) {
  return attempt(dialog, async () => {
    if (!particulars.reportValidity()) return "";
    const logged = await change({ game: chosen, ...deed });
    dialog.close();
    void attempt(earlier, async () => logged);
    return "";
  });
}

particulars.addEventListener("submit", (event) => event.preventDefault());
particulars.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement) edits[target.name] = target.type === "checkbox" ? target.checked : target.value ? Number(target.value) : null;
});
for (const button of outcomes) button.addEventListener("click", () => decide({ do: "result", result: button.value, ...edits }));
for (const button of find("#game-actions", HTMLElement).querySelectorAll("button")) button.addEventListener("click", () => decide({ do: button.value }));
earlier.addEventListener("toggle", () => arena && showGames(arena));
onSubmit(start, ({ in_seconds }) => change({ do: "start", in_seconds: Number(in_seconds) }));
end.addEventListener("click", () => confirm(`${end.textContent}?`) && attempt(end, () => change({ do: "end" })));
