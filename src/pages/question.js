// Asks before a game is fixed or abandoned, and shows first what that will do.

/**
 * @import { Color, State } from "./lib/state.js"
 * @import { Command, Frame } from "./link.js"
 * @typedef {{ before: State, after: State, set_by_hand: Color[] }} Amendment
 */
import { capitalised, find, write } from "./dom.js";
import { formatTime, shownMs } from "./lib/state.js";
import { get } from "./link.js";
import { attempt, complain } from "./notice.js";

/** @type {Color[]} */
const COLORS = ["white", "black"];
const REFRESH_MS = 1000;

const dialog = find("#question", HTMLDialogElement);
const [fix, abandon] = ["#fix", "#abandon"].map((id) => find(id, HTMLButtonElement));

/** @type {State | undefined} */
let shown;
/** With no control, the question is only whether to reset. */
let asked = { game: 0, control: "" };
let canPreview = false;
/** @type {{ seq: number, at: number } | undefined} The state that the times were last worked out for. */
let previewed;
let isRefreshing = false;

/** @param {State} state */
export const isInGame = ({ phase }) => ["running", "paused", "frozen"].includes(phase);

/** @param {Amendment} amendment */
function showAmendment({ before, after, set_by_hand }) {
  for (const color of COLORS) {
    const [now, then] = find(`[data-color=${color}]`, HTMLElement, dialog).querySelectorAll("td");
    write(now, formatTime(shownMs(before[color])));
    write(then, formatTime(shownMs(after[color])) + (after[color].flag ? ", flag fallen" : ""));
  }
  const stands = set_by_hand.length > 1
    ? "Both times were set by hand, and they stand. Only the moves since then are worked out again."
    : set_by_hand.map((color) => `${capitalised(color)}’s time was set by hand, and it stands. Only the moves since then are worked out again.`).join("");
  write(find("#stands", HTMLElement), stands);
  find("#new-times", HTMLElement).classList.remove("old");
}

/** Throws if the game cannot be fixed so. */
async function preview() {
  const question = asked;
  previewed = { seq: shown?.seq ?? 0, at: performance.now() };
  /** @type {Amendment} */
  const amendment = await get(`amendment?${new URLSearchParams({ spec: question.control })}`);
  if (question === asked) showAmendment(amendment);
  return amendment.after.control;
}

/** On a bad network the dialog stays, and its times are dimmed until they can be worked out again. */
async function refresh() {
  isRefreshing = true;
  const error = await preview().then(() => null, (error) => error);
  isRefreshing = false;
  if (!error || !dialog.open) return;
  previewed = undefined;
  find("#new-times", HTMLElement).classList.add("old");
  if (error.code === "unreachable") return;
  dialog.close();
  complain(error);
}

/** @param {{ control?: string, mayAbandon: boolean }} question */
export function ask({ control = "", mayAbandon }) {
  return attempt(async () => {
    asked = { game: shown?.game ?? 0, control };
    let [name, cannotFix] = [control, ""];
    try {
      if (control && canPreview) name = await preview();
    } catch (error) {
      const { code, message } = Object(error);
      if (!mayAbandon || ["malformed", "too-long", "unreachable"].includes(code)) throw error;
      cannotFix = `It cannot be fixed: ${message}.`;
    }
    const mayFix = Boolean(control) && !cannotFix;
    write(find("h2", HTMLElement, dialog), control ? `Change to ${name}?` : "Reset the clock?");
    write(find("#fixing", HTMLElement), mayFix ? `Fixing keeps the moves, and makes the times what they would have been under that control.${canPreview ? "" : " Over Bluetooth they cannot be shown first."}` : cannotFix);
    for (const id of ["#new-times", "#stands"]) find(id, HTMLElement).hidden = !(mayFix && canPreview);
    [fix.hidden, abandon.hidden, find("#abandoning", HTMLElement).hidden] = [!mayFix, !mayAbandon, !mayAbandon];
    dialog.showModal();
    return "";
  });
}

/**
 * The control is tried first, so that a typing slip costs no game.
 * @param {Command} send
 * @param {number} game
 * @param {string} control
 */
async function replace(send, game, control) {
  try {
    return await send(`control ${control}`, game);
  } catch (error) {
    // Over Bluetooth, a clock of the first release says only `refused`.
    if (!["unfinished", "refused"].includes(Object(error).code)) throw error;
  }
  const reset = await send("reset", game);
  return send(`control ${control}`, reset.game).catch((error) => {
    throw new Error(`the game has been abandoned. As to the new control: ${error.message}`);
  });
}

/**
 * @param {Command} send
 * @param {boolean} hasApi Whether the page comes from the clock, which can then work the new times out.
 */
export function attachQuestion(send, hasApi) {
  canPreview = hasApi;
  /** @type {(button: HTMLElement, work: (question: typeof asked) => Promise<string>) => void} */
  const answerWith = (button, work) => button.addEventListener("click", () => {
    dialog.close();
    void attempt(() => work(asked));
  });
  answerWith(fix, async ({ game, control }) => {
    const { control: name, white, black } = await send(`amend ${control}`, game);
    return `Fixed to ${name}. White has ${formatTime(shownMs(white))} and Black ${formatTime(shownMs(black))}.`;
  });
  answerWith(abandon, async ({ game, control }) => {
    const after = await (control ? replace(send, game, control) : send("reset", game));
    return `A new game of ${after.control} is set.`;
  });
  find("#reset", HTMLElement).addEventListener("click", () => ask({ mayAbandon: true }));
}

/** @param {Frame} frame */
export function updateQuestion({ state }) {
  shown = state;
  const isRunning = state.phase === "running";
  abandon.disabled = isRunning;
  write(abandon, isInGame(state) ? "Abandon this game" : "Reset");
  write(find("#abandoning", HTMLElement), isRunning
    ? "A game can be abandoned only while it is paused."
    : `${isInGame(state) ? "Abandoning ends this game with no result, and" : "That"} sets up a new game.`);
  if (!dialog.open) return;
  if (state.game !== asked.game) {
    dialog.close();
    return complain(new Error("another game is on the clock now"));
  }
  const isOld = previewed?.seq !== state.seq || (isRunning && performance.now() - previewed.at > REFRESH_MS);
  if (isOld && canPreview && !fix.hidden && !isRefreshing) void refresh();
}
