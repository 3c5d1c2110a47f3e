// Pairings or standings, large.

/** @import { Event } from "../event/model.js" */
import { find, write } from "../dom.js";
import { follow, pin, within } from "../event/follow.js";
import { pairingsTable, standingsTable } from "../event/tables.js";
import { pageThrough, warningOf } from "./paging.js";

const query = new URLSearchParams(location.search);
const sheet = find("#sheet", HTMLElement);
const picker = find("#round", HTMLSelectElement);

/** @type {Event | null} */
let event = null;
/** With none, the latest. */
let round = Number(query.get("round")) || undefined;

/** Drops the colors, the earliest rounds and the last tie-breaks, in that order, until the rest fits. Paper gets them all. */
function fit() {
  const rows = [...sheet.querySelectorAll("tr")];
  const headings = [...(rows[0]?.cells ?? [])];
  const isTooWide = () => sheet.scrollWidth > sheet.clientWidth;
  sheet.classList.remove("tight");
  const ofKind = (/** @type {string} */ kind) => headings.filter((each) => each.matches(kind));
  for (const heading of [...ofKind(".colors"), ...ofKind(".round"), ...ofKind(".later").reverse()]) {
    if (!isTooWide()) return;
    for (const row of rows) row.cells[heading.cellIndex].classList.add("dropped");
  }
  sheet.classList.toggle("tight", isTooWide());
}

function draw() {
  write(find("#title", HTMLElement), event?.settings.name || "Flagfall");
  const table = event && (query.has("standings") ? standingsTable(event) : pairingsTable(event, round));
  sheet.replaceChildren(table ?? (query.has("id") ? "That event is closed." : "There is no event yet."));
  fit();
  find("#to-pairings", HTMLAnchorElement).href = within("projector");
  find("#to-standings", HTMLAnchorElement).href = within("projector?standings");
  const rounds = event?.rounds.length ?? 0;
  picker.hidden = query.has("standings") || rounds < 2;
  if (picker.length === rounds + 1) return;
  picker.replaceChildren(new Option("Latest round", ""), ...Array.from({ length: rounds }, (_, index) => new Option(`Round ${index + 1}`, String(index + 1), false, index + 1 === round)));
}

follow("event", (/** @type {Event | null} */ latest) => {
  event = latest;
  // It stays on an event until that is over, though another section is created.
  const isRunning = latest && (latest.rounds.length < latest.rounds_planned || latest.rounds.at(-1)?.games.some((game) => !game.result));
  if (!query.has("id")) pin(isRunning ? latest.id : 0, false);
  draw();
}, (error) => write(find(".warning", HTMLElement), warningOf(error)));

pageThrough(document.documentElement);
find("#print", HTMLElement).addEventListener("click", () => print());
picker.addEventListener("change", () => {
  round = Number(picker.value) || undefined;
  draw();
});
addEventListener("resize", draw);
