/** @import { Arena } from "./model.js" */
import { find, write } from "../dom.js";
import { showHistory } from "../event/history.js";
import { follow } from "../event/model.js";
import { onceUnlocked, showOffline, showTabs } from "../event/shell.js";
import { showGames, showProblems, tickGames } from "./games.js";
import { showPlayers } from "./players.js";
import { showSettings } from "./settings.js";
import { standingsTable } from "./sheets.js";

const TICK_MS = 200;

await onceUnlocked(() => {
  follow("arena", (/** @type {Arena | null} */ arena) => {
    showSettings(arena);
    showHistory("arena", arena?.id);
    showTabs(Boolean(arena));
    if (!arena) return;
    write(find("#title", HTMLElement), arena.settings.name || "Arena");
    showGames(arena);
    showPlayers(arena);
    find("#standings", HTMLElement).replaceChildren(standingsTable(arena));
  }, (error) => {
    showOffline(error);
    if (!error) void showProblems();
  });
  setInterval(tickGames, TICK_MS);
});
