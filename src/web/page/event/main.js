import { find, write } from "../dom.js";
import { Feed } from "../feed.js";
import { onSubmit, request, token } from "../hall/api.js";
import { follow } from "./model.js";
import { showPlayers } from "./players.js";
import { showRound, tickRound } from "./round.js";
import { showSettings } from "./settings.js";
import { standingsTable } from "./tables.js";

const TICK_MS = 200;
const tabs = find("#tabs", HTMLElement);
const unlock = find("#unlock", HTMLFormElement);

let hasEvent = false;

function showTab() {
  const links = [...tabs.querySelectorAll("a")];
  const shown = hasEvent ? (links.find((link) => link.hash === location.hash) ?? links[0]).hash : "#setup";
  tabs.hidden = !hasEvent;
  for (const link of links) {
    link.ariaCurrent = link.hash === shown ? "page" : null;
    find(link.hash, HTMLElement).hidden = link.hash !== shown;
  }
}

function begin() {
  const feed = new Feed("api/v1/hall/ws", token.get());
  follow((event) => {
    hasEvent = Boolean(event);
    showSettings(event);
    showTab();
    if (!event) return;
    write(find("#title", HTMLElement), event.settings.name || "Event");
    showRound(event);
    tickRound(feed);
    showPlayers(event);
    find("#standings", HTMLElement).replaceChildren(standingsTable(event));
  }, (error) => (find("#offline", HTMLElement).hidden = !error));
  setInterval(() => tickRound(feed), TICK_MS);
  addEventListener("hashchange", () => {
    showTab();
    scrollTo(0, 0);
  });
}

async function tryToken() {
  const { unlocked } = await request("GET", "hall");
  unlock.hidden = unlocked;
  if (unlocked) begin();
  return unlocked;
}

onSubmit(unlock, async (fields) => {
  token.set(fields.token);
  if (!(await tryToken())) throw new Error("that is not this hall’s token");
  return "";
});
await tryToken();
