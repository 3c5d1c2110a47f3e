import { settle } from "../action.js";

/**
 * Gives `parent` these children. Those that are unchanged stay, and a button that is new takes no tap for a moment,
 * as it may have come under a finger.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function renew(parent, children) {
  children.forEach((child, index) => {
    const old = parent.children[index];
    if (old?.isEqualNode(child)) return;
    if (old && child.matches("button") && parent.checkVisibility?.()) settle(false);
    if (old) old.replaceWith(child);
    else parent.append(child);
  });
  while (parent.children.length > children.length) parent.lastChild?.remove();
}
