// The arbiter's view. Each control sends one command, named in its `data-` attributes.

/** @import { Color, Frame, Player } from "./link.js" */
import { capitalised, find, write } from "./dom.js";

/** @type {Color[]} */
const COLORS = ["white", "black"];
const view = find("#arbiter", HTMLElement);

/** An edit that is left unsent gives way to the clock's own values again. */
const EDIT_LASTS_MS = 20_000;

/** @type {string | null} */
let proposed = null;
let game = 0;

/**
 * A form's fields follow the clock until somebody starts on them.
 * @param {HTMLFormElement} form
 * @param {Record<string, number | string>} values
 */
function fill(form, values) {
  if (Date.now() < Number(form.dataset.editedUntil) || form.querySelector("input:focus")) return;
  delete form.dataset.editedUntil;
  for (const input of form.querySelectorAll("input")) input.value = String(values[input.name]);
}

/**
 * @param {HTMLElement} column
 * @param {Player} player
 * @param {Frame} frame
 */
function updatePlayer(column, player, { state }) {
  const seconds = Math.ceil(player.remaining_ms / 1000);
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  fill(find("[data-form=time]", HTMLFormElement, column), parts);
  fill(find("[data-form=moves]", HTMLFormElement, column), { moves: player.moves });
  const notes = [
    player.flag && "flag fallen",
    player.berserk && "berserk",
    player.illegal_moves && `illegal moves: ${player.illegal_moves}`,
    typeof state.default_time_ms === "number" && (player.present ? "present" : "absent"),
  ];
  write(find(".notes", HTMLElement, column), notes.filter(Boolean).join(" · "));
  /** @type {Record<string, boolean>} */
  const offered = {
    arrive: state.default_time_ms !== null && !player.present,
    "revoke-illegal": player.illegal_moves !== 0,
    "revoke-berserk": player.berserk !== false,
    berserk: player.moves === 0 && !player.berserk,
    reload: player.overtime !== false && state.turn === column.dataset.color && state.control.includes("canadian"),
  };
  for (const button of column.querySelectorAll("button")) button.hidden = offered[button.dataset.offer ?? ""] === false;
}

/**
 * Fills a command's `{name}`s from the player's column and the form's fields.
 * @param {HTMLElement} source
 * @param {string} template
 */
function command(source, template) {
  const fields = source instanceof HTMLFormElement ? new FormData(source) : new FormData();
  if (source.dataset.ifEmpty && [...fields.values()].every((value) => value === "")) return source.dataset.ifEmpty;
  fields.set("color", source.closest("[data-color]")?.getAttribute("data-color") ?? "");
  fields.set("proposed", proposed ?? "");
  return template.replace(/\{(\w+)\}/g, (_, name) => String(fields.get(name)));
}

/** @param {(command: string) => Promise<boolean>} send Tells whether the clock agreed. */
export function attachArbiter(send) {
  for (const color of COLORS) {
    const column = find(`#arbiter [data-color=${color}]`, HTMLElement);
    column.append(find("#player", HTMLTemplateElement).content.cloneNode(true));
    write(find(".name", HTMLElement, column), capitalised(color));
  }
  for (const button of document.querySelectorAll("button")) {
    const template = button.dataset.command;
    if (!template) continue;
    button.addEventListener("click", (event) => {
      // A double click must not count as two offences, or take back two presses.
      if (event.detail < 2 || template.startsWith("add")) void send(command(button, template));
    });
  }
  for (const form of view.querySelectorAll("form")) {
    form.addEventListener("input", () => (form.dataset.editedUntil = String(Date.now() + EDIT_LASTS_MS)));
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (!(await send(command(form, form.dataset.command ?? "")))) return;
      delete form.dataset.editedUntil;
      find("button", HTMLButtonElement, form).focus();
    });
  }
}

/** @param {Frame} frame */
export function updateArbiter(frame) {
  const { state, unlocked } = frame;
  proposed = state.proposed_result;
  view.hidden = !unlocked;
  if (game !== state.game) view.querySelectorAll("form").forEach((form) => delete form.dataset.editedUntil);
  game = state.game;
  find("#proposal", HTMLElement).hidden = !unlocked || !proposed || state.phase === "setup";
  write(find("#proposal button", HTMLElement), `Confirm ${proposed}`);
  for (const color of COLORS) updatePlayer(find(`[data-color=${color}]`, HTMLElement, view), state[color], frame);
  for (const button of find("#results", HTMLElement).querySelectorAll("button")) {
    button.ariaPressed = String(button.dataset.command === `result ${state.result}`);
  }
  find("[data-command='result none']", HTMLButtonElement).hidden = !state.result;
  /** @type {(millis: number | null | undefined, unit: number) => number | string} */
  const inUnits = (millis, unit) => (typeof millis === "number" ? millis / unit : "");
  fill(find("#default-time", HTMLFormElement), { limit: inUnits(state.default_time_ms, 60_000) });
  fill(find("#first-move", HTMLFormElement), { limit: inUnits(state.first_move_ms, 1000) });
}
