// One game's dialog: its result and its particulars.

/** @import { Arena, Game } from "./model.js" */
import { find, write } from "../dom.js";
import { hallTime } from "../event/follow.js";
import { namesOf } from "../event/model.js";
import { enterUndoably } from "../event/shell.js";
import { change, progress } from "./model.js";

const dialog = find("#result", HTMLDialogElement);
const particulars = find("#particulars", HTMLFormElement);
const close = find(".title button", HTMLButtonElement, dialog);
const outcomes = find("#outcomes", HTMLElement).querySelectorAll("button");
const field = (/** @type {string} */ name) => find(`[name=${name}]`, HTMLInputElement, particulars);

/** The game as it was when the dialog was opened. Whatever is entered is based on that. */
let chosen = { game: 0, version: 0 };
/** Only these are sent, so that the clock supplies the rest. @type {Record<string, number | boolean | null>} */
let edits = {};

/**
 * @param {Arena} arena
 * @param {Game} game
 */
export function openGame(arena, game) {
  const name = namesOf(arena);
  [chosen, edits] = [{ game: game.number, version: arena.version }, {}];
  write(find("h2", HTMLElement, dialog), `Game ${game.number}, board ${game.board}`);
  write(find("#result-players", HTMLElement), `${name(game.white)} – ${name(game.black)}`);
  write(find(".outcome", HTMLElement, dialog), "");
  write(close, "Close");
  const isCounted = game.on_clock && !arena.by_hand.includes(game.board);
  const isKnown = ["1-0", "0-1", "1/2"].includes(game.result ?? "") || (!isCounted && game.plies > 1);
  Object.assign(field("plies"), { value: isKnown ? game.plies : "", placeholder: isCounted ? "As the clock has counted" : "40, if nobody counted" });
  for (const button of outcomes) button.ariaPressed = String(button.value === game.result);
  find("[value=reopen]", HTMLElement, dialog).hidden = game.ended_ms === null;
  find("[value=undo]", HTMLElement, dialog).hidden = !game.can_undo;
  dialog.showModal();
  showGame(arena);
}

/**
 * The ticks follow the game and the Arena's end, until the arbiter changes them.
 * @param {Arena} arena
 */
export function showGame(arena) {
  const game = dialog.open && arena.games[chosen.game - 1];
  if (!game) return;
  const late = game.late || (game.ended_ms === null && progress(arena.times, hallTime()).phase === "over");
  for (const [name, checked] of Object.entries({ white_berserk: game.white_berserk, black_berserk: game.black_berserk, late })) {
    if (!(name in edits)) field(name).checked = checked;
  }
}

/** @param {{ do: string } & Record<string, unknown>} deed */
function decide(deed) {
  const { game, version } = chosen;
  const undo = (/** @type {number} */ after) => change({ do: "undo", game }, after);
  if (!particulars.reportValidity()) return;
  // If they are refused, closing drops them.
  const dropEdits = (/** @type {Error} */ error) => {
    if (deed.do === "particulars") [edits, close.textContent] = [{}, "Close"];
    throw error;
  };
  void enterUndoably(dialog, () => change({ ...deed, game }, version).catch(dropEdits), deed.do === "undo" ? undefined : undo);
}

/** @param {Event} event */
function saveInstead(event) {
  if (Object.keys(edits).length === 0) return;
  event.preventDefault();
  decide({ do: "particulars", ...edits });
}

particulars.addEventListener("submit", (event) => event.preventDefault());
particulars.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement) edits[target.name] = target.type === "checkbox" ? target.checked : target.value ? Number(target.value) : null;
  write(close, "Save");
});
close.addEventListener("click", saveInstead);
dialog.addEventListener("cancel", saveInstead);
for (const button of outcomes) button.addEventListener("click", () => decide({ do: "result", result: button.value, ...edits }));
for (const button of find("#game-actions", HTMLElement).querySelectorAll("button")) button.addEventListener("click", () => decide({ do: button.value }));
