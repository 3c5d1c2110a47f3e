// Pairings or standings, large. What does not fit is paged through, unless somebody is scrolling.

import { find, write } from "../dom.js";
import { follow } from "../event/model.js";
import { pairingsTable, standingsTable } from "../event/tables.js";

const PAGE_MS = 10_000;
const table = new URLSearchParams(location.search).has("standings") ? standingsTable : pairingsTable;

follow((event) => {
  write(find("#title", HTMLElement), event?.settings.name || "Flagfall");
  find("#sheet", HTMLElement).replaceChildren(event ? table(event) : "There is no event yet.");
}, (error) => {
  const why = error?.cause === 401 ? "There is a broadcast delay, so unlock the hall in this browser first." : "The hall is not answering, so this may be out of date.";
  write(find(".warning", HTMLElement), error ? why : "");
});

const paging = setInterval(() => {
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  scrollTo({ top: atEnd ? 0 : scrollY + innerHeight * 0.75, behavior: "smooth" });
}, PAGE_MS);
for (const touch of ["wheel", "touchstart", "keydown"]) addEventListener(touch, () => clearInterval(paging), { passive: true });
find("#print", HTMLElement).addEventListener("click", () => print());
