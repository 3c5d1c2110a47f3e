// A player's phone: a few lines and buttons, kept up to date.

import { capitalised, find, make } from "../dom.js";
import { attempt } from "../hall/api.js";
import { renew } from "./renew.js";

const ASK_EVERY_MS = 1000;
const view = find("#play", HTMLElement);

/**
 * This phone's secret. The phone makes it, so that it can sign in again if the hall's answer is lost.
 * @param {string} name Under which it is kept.
 */
export function ownKey(name) {
  const made = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const key = localStorage.getItem(name) || made();
  localStorage.setItem(name, key);
  return key;
}

export const line = (/** @type {string} */ text, className = "") => make("p", { className }, text);

/**
 * @param {string} text
 * @param {() => Promise<string>} work
 */
export const action = (text, work, className = "") => make("button", { type: "button", className, onclick: () => attempt(view, work) }, text);

/**
 * @param {() => Promise<HTMLElement[]>} signedIn
 * @param {() => Promise<HTMLElement[]>} stranger Is asked if the hall does not know this phone.
 */
export function keepShowing(signedIn, stranger) {
  async function look() {
    const parts = await signedIn().catch((error) => (error.code === "unauthorized" ? stranger() : Promise.reject(error)))
      .catch((error) => [line(`${capitalised(error.message)}.`, "alert")]);
    if (!view.ariaBusy) renew(view, parts);
  }
  addEventListener("hall-changed", look);
  const poll = () => look().then(() => setTimeout(poll, ASK_EVERY_MS));
  void poll();
}
