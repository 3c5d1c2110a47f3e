/**
 * The one element that matches, which the page is broken without.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Leaves unchanged text alone, or a screen reader would announce it with every frame.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A new element. Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | false | null | undefined)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * Keeps a keyboard's place when a list is drawn afresh, or the button in hand goes. It moves to the button that
 * stands there now, or else to the nearest one before.
 */
function keepFocus() {
  const all = () => /** @type {HTMLElement[]} */ ([...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button, a, input, select, summary")])
    .filter((each) => !each.closest("section[hidden]"));
  /** @type {{ element: Element, place: number } | null} */
  let held = null;
  addEventListener("focusin", ({ target }) => {
    const isByKeyboard = target instanceof HTMLElement && target.matches(":focus-visible");
    held = isByKeyboard ? { element: target, place: all().indexOf(target) } : null;
  });
  addEventListener("pointerdown", () => (held = null));
  new MutationObserver(() => {
    const active = document.activeElement;
    if (!held || (active !== document.body && active !== held.element) || (active === held.element && active.checkVisibility())) return;
    const [{ element, place }, present] = [held, all()];
    const nearest = [element, ...present.slice(0, place + 1).reverse(), ...present].find((each) => each.checkVisibility() && !each.matches(":disabled, input"));
    if (nearest instanceof HTMLElement) nearest.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden", "open"] });
}

if (globalThis.document && "checkVisibility" in document.body) keepFocus();
