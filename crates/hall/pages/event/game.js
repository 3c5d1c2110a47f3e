// One game's dialog: its result, its claim, its clock and its pairing.

/** @import { Event, Game } from "./model.js" */
import { find, write } from "../dom.js";
import { attempt, onSubmit, request } from "../hall/api.js";
import { meant } from "./follow.js";
import { change, namesOf } from "./model.js";
import { enterUndoably } from "./shell.js";

const dialog = find("#result", HTMLDialogElement);
const pairing = find("#pairing", HTMLFormElement);
const actions = find("#game-actions", HTMLElement);

/** The game as it was when the dialog was opened. Whatever is entered is based on that. */
let chosen = { round: 0, board: 0, version: 0 };

/**
 * @param {typeof chosen} game
 * @param {string | null} result
 * @param {HTMLElement} controls
 */
export function enterResult({ version, ...game }, result, controls) {
  return enterUndoably(controls, () => change({ do: "result", ...game, result }, version), (after) => change({ do: "undo", ...game }, after));
}

/**
 * @param {Event} event
 * @param {Game} game
 */
export function describeClaim(event, { claimed_by, disputed }) {
  return claimed_by ? `${namesOf(event)(claimed_by)} claims a forfeit${disputed ? ". The opponent objects: please decide" : ""}` : "";
}

/**
 * @param {Event} event
 * @param {number} round
 * @param {Game} game
 */
export function openGame(event, round, game) {
  const [name, isLast, isByHand] = [namesOf(event), round === event.rounds.length, event.by_hand.includes(game.board)];
  const [isOpen, isStarted] = [isLast && !game.result, Boolean(event.rounds[round - 1].started_ms)];
  chosen = { round, board: game.board, version: event.version };
  write(find("h2", HTMLElement, dialog), `Round ${round}, board ${game.board}`);
  write(find("#result-players", HTMLElement), `${name(game.white)} – ${name(game.black)}`);
  write(find(".outcome", HTMLElement, dialog), "");
  for (const each of find("#outcomes", HTMLElement).querySelectorAll("button")) each.ariaPressed = String(each.value === game.result);
  find("#no-result", HTMLElement).hidden = !game.result || !isLast;
  /** @type {Record<string, boolean>} */
  const offered = {
    undo: game.can_undo && (isLast || Boolean(game.result)),
    "reject-claim": Boolean(game.claimed_by),
    start: isOpen && isStarted && !isByHand && game.on_clock,
    set: isOpen && !isByHand && game.on_clock && Boolean(event.settings.control),
    "by-hand": isOpen && !isByHand,
    "by-clock": isLast && isByHand,
  };
  for (const button of actions.querySelectorAll("button")) button.hidden = !offered[button.value];
  const details = find("details", HTMLDetailsElement, dialog);
  [details.hidden, details.open] = [!isOpen, false];
  for (const select of isOpen ? pairing.querySelectorAll("select") : []) {
    const own = select.name === "white" ? game.white : game.black;
    select.replaceChildren(...event.players.map(({ id, number, name }) => new Option(`${number} ${name}`, String(id), false, number === own)));
  }
  dialog.showModal();
  showGame(event);
}

/**
 * Only words change while it is open, as a button must not.
 * @param {Event} event
 */
export function showGame(event) {
  const game = dialog.open && event.rounds[chosen.round - 1]?.games.find(({ board }) => board === chosen.board);
  if (!game) return;
  const moved = ["", "White has moved", "Black has moved", "Both have moved"][Number(game.moved[0]) + 2 * Number(game.moved[1])];
  write(find("#result-notes", HTMLElement), [describeClaim(event, game), moved].filter(Boolean).map((note) => `${note}.`).join(" "));
}

/** @param {string} task */
async function tellClock(task) {
  /** @type {{ problems: { problem: string }[] }} */
  const { problems } = await request("POST", meant("event/clocks", chosen.version), { do: task, board: chosen.board });
  if (problems.length) throw new Error(problems[0].problem);
  return { logged: `Board ${chosen.board}’s clock is ${task === "set" ? "set" : "told to start"}`, version: 0 };
}

/** @param {string} deed */
function act(deed) {
  const { round, board, version } = chosen;
  if (deed === "set" || deed === "start") return tellClock(deed);
  return change(deed.startsWith("by-") ? { do: "by-hand", board, by_hand: deed === "by-hand" } : { do: deed, round, board }, version);
}

for (const button of find("#outcomes", HTMLElement).querySelectorAll("button")) {
  button.addEventListener("click", () => enterResult(chosen, button.value || null, dialog));
}
for (const button of actions.querySelectorAll("button")) {
  const isMeant = () => button.value !== "set" || confirm("Begin this game again? What is on its clock is dropped.");
  button.addEventListener("click", () => isMeant() && enterUndoably(dialog, () => act(button.value)));
}
onSubmit(pairing, async ({ white, black }) => {
  const { logged } = await change({ do: "pair", round: chosen.round, white: { id: Number(white) }, black: { id: Number(black) } }, chosen.version);
  dialog.close();
  void attempt(find("#games", HTMLElement), async () => `${logged}.`);
  return "";
});
