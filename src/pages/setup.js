// The form in which a control is typed.

/** @import { Command, Frame } from "./link.js" */
import { capitalised, find, write } from "./dom.js";
import { get } from "./link.js";
import { attempt } from "./notice.js";
import { ask, isInGame } from "./question.js";

const spec = find("#spec", HTMLInputElement);
const reading = find("#reading", HTMLElement);
/** @type {Frame["state"] | undefined} */
let shown;
let canExplain = false;

/** Says whether what is typed is on the clock, and how the clock reads it. With nothing typed, explains its own. */
async function explain() {
  const asked = () => `${spec.value.trim()} ${shown?.control}`;
  const [typed, before] = [spec.value.trim(), asked()];
  if (!shown) return;
  /** @type {{ control?: string, explanation?: string[], message?: string }} */
  const answer = canExplain ? await get(`control?${new URLSearchParams({ spec: typed || shown.control })}`).catch((error) => error) : { control: typed || shown.control };
  if (before !== asked()) return;
  const isSet = answer.control === shown.control;
  write(find("#standing", HTMLElement), isSet ? `On the clock: ${shown.control}` : `Not set yet. The clock has ${shown.control}.`);
  find("#standing", HTMLElement).classList.toggle("pending", !isSet);
  reading.classList.toggle("alarm", Boolean(answer.message));
  write(reading, answer.message ? `${capitalised(answer.message)}.` : answer.explanation?.join(" ") ?? "");
}

/**
 * @param {Command} send
 * @param {boolean} hasApi Whether the page comes from the clock, which can then explain a control.
 */
export function attachSetup(send, hasApi) {
  canExplain = hasApi;
  spec.addEventListener("input", explain);
  for (const preset of find("#presets", HTMLElement).children) {
    preset.addEventListener("click", () => {
      spec.value = preset.textContent ?? "";
      void explain();
    });
  }
  find("#setup", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const [state, control] = [shown, spec.value.trim()];
    if (!state) return;
    if (isInGame(state)) return void ask({ control, mayAbandon: event.submitter?.id !== "amend" });
    void attempt(async () => {
      const after = await send(`control ${control}`, state.game);
      // Gives the keyboard back to the lever.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      return `A new game of ${after.control} is set.`;
    });
  });
}

/** @param {Frame} frame */
export function updateSetup({ state, unlocked }) {
  const changed = state.control !== shown?.control;
  shown = state;
  find("#setup", HTMLElement).hidden = !unlocked;
  find("#amend", HTMLButtonElement).disabled = !isInGame(state);
  if (changed) void explain();
}
