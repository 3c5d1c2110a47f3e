// A player's phone: a few lines and buttons, kept up to date.

import { capitalised, find, make } from "../dom.js";
import { attempt } from "../hall/api.js";

const ASK_EVERY_MS = 1000;
const view = find("#play", HTMLElement);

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
    if (view.ariaBusy) return;
    // What is unchanged stays, so that a button is never replaced under a finger.
    parts.forEach((part, index) => {
      if (!view.children[index]) view.append(part);
      else if (!view.children[index].isEqualNode(part)) view.children[index].replaceWith(part);
    });
    while (view.children.length > parts.length) view.lastChild?.remove();
  }
  addEventListener("hall-changed", look);
  const poll = () => look().then(() => setTimeout(poll, ASK_EVERY_MS));
  void poll();
}
