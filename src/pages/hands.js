// Turns fingers, the mouse and the keyboard into movements of the lever and keys.

/** @import { Frame } from "./link.js" */
import { find } from "./dom.js";

/** @type {Record<string, string>} */
const SHORTCUTS = {
  "arrowleft": "[data-lever=left]",
  "arrowright": "[data-lever=right]",
  "s": "[data-key=start]",
  " ": "[data-key=start]",
  "+": "[data-key=plus]",
  "=": "[data-key=plus]",
  "-": "[data-key=minus]",
  "o": "[data-key=ok]",
  "p": "[data-key=power]",
};

/**
 * The part of the clock that a key on the keyboard stands for.
 * @param {KeyboardEvent} event
 */
function partFor({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || !(target instanceof Element) || target.matches("input, select, #entries, dialog, dialog *")) return null;
  if ((key === " " || key === "Enter") && target.matches("button, summary, a")) {
    return target instanceof HTMLButtonElement && target.closest("#clock") ? target : null;
  }
  const selector = SHORTCUTS[key.toLowerCase()];
  return selector ? find(selector, HTMLButtonElement) : null;
}

/** @param {(command: string) => void} send */
export function attachHands(send) {
  /**
   * Each key that is down, under the finger or keyboard key that holds it.
   * @type {Map<number | string, HTMLButtonElement>}
   */
  const held = new Map();

  /** @type {(part: HTMLButtonElement, holder: number | string) => void} */
  const push = (part, holder) => {
    if (part.disabled) return;
    if (part.dataset.lever) {
      send(`lever ${part.dataset.lever}`);
    } else if (!part.classList.contains("held")) {
      held.set(holder, part);
      part.classList.add("held");
      send(`down ${part.dataset.key}`);
    }
  };

  /** @param {number | string} holder */
  const release = (holder) => {
    const part = held.get(holder);
    if (!part) return;
    held.delete(holder);
    part.classList.remove("held");
    send(`up ${part.dataset.key}`);
  };

  /** @type {(surface: HTMLElement, part: HTMLButtonElement) => void} */
  const pushOnContact = (surface, part) => {
    surface.addEventListener("pointerdown", (event) => {
      if (event.button === 0) push(part, event.pointerId);
    });
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
  };

  for (const part of find("#clock", HTMLElement).querySelectorAll("button")) {
    pushOnContact(part, part);
    // A phone's lever is small, so each player's display presses too.
    if (part.dataset.lever) pushOnContact(find(`#${part.dataset.lever} .glass`, HTMLElement), part);
    // A screen reader clicks with no pointer and no key.
    part.addEventListener("click", (event) => {
      if (event.detail !== 0 || (event instanceof PointerEvent && event.pointerType)) return;
      push(part, "click");
      release("click");
    });
  }
  addEventListener("pointerup", (event) => release(event.pointerId));
  addEventListener("pointercancel", (event) => release(event.pointerId));
  addEventListener("keydown", (event) => {
    const part = partFor(event);
    if (!part) return;
    event.preventDefault();
    if (!event.repeat) push(part, event.code);
  });
  addEventListener("keyup", (event) => {
    if (partFor(event)) event.preventDefault();
    release(event.code);
  });
  addEventListener("blur", () => [...held.keys()].forEach(release));
}

/** @param {Frame} frame */
export function enableHands({ unlocked, simulated }) {
  const clock = find("#clock", HTMLElement);
  const playable = unlocked && simulated;
  clock.classList.toggle("playable", playable);
  for (const part of clock.querySelectorAll("button")) part.disabled = !playable;
}
