// The form in which a control is typed.

/** @import { Frame } from "./link.js" */
import { capitalised, find, write } from "./dom.js";

const spec = find("#spec", HTMLInputElement);
/** @type {Frame | undefined} */
let latest;

/** Shows how the clock reads what is typed or, if nothing is, the control in use. */
async function explain() {
  const wanted = () => spec.value.trim() || latest?.state.control;
  const text = wanted();
  if (!text) return;
  /** @type {{ control?: string, explanation?: string[], error?: string }} */
  const answer = await fetch(`api/v1/control?${new URLSearchParams({ spec: text })}`)
    .then((response) => response.json())
    .catch(() => ({ error: "the clock is not answering" }));
  if (text !== wanted()) return;
  const reading = find("#reading", HTMLElement);
  reading.classList.toggle("alarm", Boolean(answer.error));
  write(reading, answer.error ? `${capitalised(answer.error)}.` : `${answer.control}: ${answer.explanation?.join(" ")}`);
}

/** @param {(command: string) => Promise<boolean>} send Tells whether the clock agreed. */
export function attachSetup(send) {
  spec.addEventListener("input", explain);
  for (const preset of find("#presets", HTMLElement).children) {
    preset.addEventListener("click", () => {
      spec.value = preset.textContent ?? "";
      void explain();
    });
  }
  find("#setup", HTMLFormElement).addEventListener("submit", async (event) => {
    event.preventDefault();
    // A control that is not understood must not cost the game in hand.
    await explain();
    if (find("#reading", HTMLElement).classList.contains("alarm")) return;
    const phase = latest?.state.phase;
    const verb = event.submitter?.id === "amend" ? "amend" : "control";
    if (verb === "control" && (phase === "paused" || phase === "frozen")) {
      if (!confirm("This game has no result yet. Abandon it?") || !(await send("reset"))) return;
    }
    if (!(await send(`${verb} ${spec.value}`))) return;
    // Gives the keyboard back to the lever.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    scrollTo({ top: 0 });
  });
}

/** @param {Frame} frame */
export function updateSetup(frame) {
  const changed = frame.state.control !== latest?.state.control;
  latest = frame;
  find("#setup", HTMLElement).hidden = !frame.unlocked;
  const inGame = ["running", "paused", "frozen"].includes(frame.state.phase);
  for (const id of ["#amend", "#amend-help"]) find(id, HTMLElement).hidden = !inGame;
  if (changed) void explain();
}
