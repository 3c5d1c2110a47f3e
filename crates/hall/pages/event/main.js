/** @import { Event } from "./model.js" */
import { find, write } from "../dom.js";
import { Feed } from "../feed.js";
import { token } from "../hall/api.js";
import { showHistory } from "./history.js";
import { follow } from "./model.js";
import { showPlayers } from "./players.js";
import { showRound, tickRound } from "./round.js";
import { showSettings } from "./settings.js";
import { onceUnlocked, showOffline, showTabs } from "./shell.js";
import { standingsTable } from "./tables.js";

const TICK_MS = 200;

await onceUnlocked(() => {
  const feed = new Feed("api/v1/hall/ws", token.get());
  follow("event", (/** @type {Event | null} */ event) => {
    showSettings(event);
    showHistory("event", event?.id);
    showTabs(Boolean(event));
    if (!event) return;
    write(find("#title", HTMLElement), event.settings.name || "Event");
    showRound(event);
    tickRound(feed);
    showPlayers(event);
    find("#standings", HTMLElement).replaceChildren(standingsTable(event));
  }, showOffline);
  setInterval(() => tickRound(feed), TICK_MS);
});
