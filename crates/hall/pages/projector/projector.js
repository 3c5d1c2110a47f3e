// Pairings or standings, large.

/** @import { Event } from "../event/model.js" */
import { find, write } from "../dom.js";
import { follow } from "../event/model.js";
import { pairingsTable, standingsTable } from "../event/tables.js";
import { pageThrough, warningOf } from "./paging.js";

const table = new URLSearchParams(location.search).has("standings") ? standingsTable : pairingsTable;

follow("event", (/** @type {Event | null} */ event) => {
  write(find("#title", HTMLElement), event?.settings.name || "Flagfall");
  find("#sheet", HTMLElement).replaceChildren(event ? table(event) : "There is no event yet.");
}, (error) => write(find(".warning", HTMLElement), warningOf(error)));

pageThrough(document.documentElement);
find("#print", HTMLElement).addEventListener("click", () => print());
