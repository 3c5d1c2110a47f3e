// What the arbiter's pages have alike: unlocking, tabs and downloads.

import { find, make } from "../dom.js";
import { attempt, download, onSubmit, request, unlockWith } from "../hall/api.js";

const tabs = find("#tabs", HTMLElement);
const unlock = find("#unlock", HTMLFormElement);

/** @param {boolean} hasEvent With none, only the last tab shows. */
export function showTabs(hasEvent) {
  const links = [...tabs.querySelectorAll("a")];
  const shown = hasEvent ? (links.find((link) => link.hash === location.hash) ?? links[0]) : links.at(-1);
  tabs.hidden = !hasEvent;
  for (const link of links) {
    link.ariaCurrent = link === shown ? "page" : null;
    find(link.hash, HTMLElement).hidden = link !== shown;
  }
}

/** @param {Error | null} error */
export function showOffline(error) {
  find("#offline", HTMLElement).hidden = !error;
}

/** @param {() => void} begin */
export async function onceUnlocked(begin) {
  async function tryToken() {
    const { unlocked, damage } = await request("GET", "hall");
    if (damage) find("main", HTMLElement).prepend(make("p", { className: "alert" }, `${damage} `, make("a", { href: "./" }, "Go to Backup")));
    unlock.hidden = unlocked;
    if (unlocked) begin();
    return unlocked;
  }
  onSubmit(unlock, async (fields) => {
    await unlockWith(fields.token);
    await tryToken();
    return "";
  });
  await tryToken();
}

addEventListener("hashchange", () => {
  if (unlock.hidden) showTabs(!tabs.hidden);
  scrollTo(0, 0);
});
for (const button of find("#reports", HTMLElement).querySelectorAll("button")) {
  button.addEventListener("click", () => attempt(button, async () => {
    await download(button.dataset.download ?? "", button.dataset.name ?? "");
    return "";
  }));
}
