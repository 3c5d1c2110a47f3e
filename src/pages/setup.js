// The form in which a control is typed.

/** @import { Frame, Refusal } from "./link.js" */
import { capitalised, find, write } from "./dom.js";
import { showRefusal } from "./status.js";

const spec = find("#spec", HTMLInputElement);
/** @type {Frame | undefined} */
let latest;
let canExplain = false;

/** Shows how the clock reads what is typed or, if nothing is, the control in use. */
async function explain() {
  const wanted = () => spec.value.trim() || latest?.state.control;
  const text = wanted();
  if (!canExplain) return write(find("#reading", HTMLElement), `The clock is set to ${latest?.state.control}.`);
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

/**
 * @param {(command: string) => Promise<Refusal>} send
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
  find("#setup", HTMLFormElement).addEventListener("submit", async (event) => {
    event.preventDefault();
    const amends = event.submitter?.id === "amend";
    const command = `${amends ? "amend" : "control"} ${spec.value}`;
    let refusal = await send(command);
    // A typing slip is `malformed`, and so costs no game. A Bluetooth reply's status says only `refused`.
    const isInTheWay = !amends && (refusal?.code === "unfinished" || refusal?.code === "refused");
    if (isInTheWay && (latest?.state.phase === "paused" || latest?.state.phase === "frozen")) {
      if (!confirm("This game has no result yet. Abandon it?")) return;
      refusal = (await send("reset")) ?? (await send(command));
    }
    showRefusal(refusal);
    if (refusal) return;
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
