// Every action of every page goes through here, so that one tap is one action.

import { capitalised, write } from "./dom.js";

/** Longer than the two taps of a double tap are apart. */
const SETTLE_MS = 450;
const SLOW_MS = 3000;
const LONGEST_FILE = 16 * 2 ** 20;

/** @type {Map<string, ReturnType<typeof setTimeout>>} */
const timers = new Map();
const { classList } = document.documentElement;

/**
 * For a moment the page takes no tap, as something else may have come under the finger.
 * @param {boolean} isAfterTap Only then are the lever and keys stopped too, as a player's press must not be lost.
 */
export function settle(isAfterTap) {
  for (const name of isAfterTap ? ["settling", "tapped"] : ["settling"]) {
    classList.add(name);
    clearTimeout(timers.get(name));
    timers.set(name, setTimeout(() => classList.remove(name), SETTLE_MS));
  }
}

/**
 * @param {HTMLElement[]} controls
 * @param {boolean} isWaiting
 */
function markWaiting(controls, isWaiting) {
  const value = isWaiting ? "true" : null;
  for (const control of controls) {
    control.ariaBusy = value;
    // Not `disabled`, which would lose a keyboard's place.
    for (const each of [control, ...control.querySelectorAll("button")]) if (each.matches("button")) each.ariaDisabled = value;
  }
}

/**
 * @param {HTMLElement} outcome
 * @param {string} text
 * @param {"waiting" | "done" | "alarm"} kind
 */
export function report(outcome, text, kind) {
  for (const each of ["waiting", "alarm"]) outcome.classList.toggle(each, each === kind);
  write(outcome, text);
}

/**
 * Does `work`, unless these controls are still waiting for an earlier action, and tells how it went.
 * @param {HTMLElement[]} controls
 * @param {HTMLElement} outcome
 * @param {() => Promise<string>} work Gives what to say if all goes well.
 * @param {string} [what] Names the action after a long wait, when it may have been forgotten.
 * @returns {Promise<boolean>} Whether it was answered quickly.
 */
export async function act(controls, outcome, work, what) {
  if (controls.some((control) => control.ariaBusy)) return false;
  markWaiting(controls, true);
  settle(true);
  report(outcome, "Waiting for an answer…", "waiting");
  let isQuick = true;
  const slow = setTimeout(() => {
    isQuick = false;
    report(outcome, `Still waiting${what ? ` for “${what}”` : ""}. There is no need to tap again.`, "waiting");
  }, SLOW_MS);
  try {
    report(outcome, await work(), "done");
  } catch (error) {
    report(outcome, `${what && !isQuick ? `“${what}”: ` : ""}${capitalised(error instanceof Error ? error.message : String(error))}.`, "alarm");
  }
  clearTimeout(slow);
  markWaiting(controls, false);
  settle(false);
  return isQuick;
}

/**
 * A file's bytes, so that every repeat of a request sends the same ones.
 * @param {Blob} file
 */
export async function contentsOf(file) {
  if (file.size > LONGEST_FILE) throw new Error("the file may be 16 MiB long at most");
  return file.arrayBuffer();
}

// The same care for a keyboard: Enter that is held, or struck twice on a button.
addEventListener("keydown", (event) => event.key === "Enter" && event.repeat && !(event.target instanceof HTMLTextAreaElement) && event.preventDefault());
addEventListener("click", (event) => {
  const { target } = event;
  if (!classList.contains("settling") || target !== document.activeElement || !(target instanceof HTMLButtonElement) || target.closest("#clock")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

new MutationObserver((changes) => changes.some(({ target }) => target instanceof HTMLDialogElement) && settle(true))
  .observe(document.body, { subtree: true, attributeFilter: ["open"] });
