// One board, or one side of it, for a browser source. docs/broadcast.md lists the parameters.

import { find, write } from "../dom.js";
import { COLORS, Feed, written } from "../feed.js";

/** Not animation frames: a browser source that is out of sight gets none, and would show an old time on its return. */
const DRAW_EVERY_MS = 33;
const VARIABLES = ["accent", "panel", "text", "low", "font", "size", "radius"];
/** @type {Record<string, [string, string]>} */
const SCORES = { "1-0": ["1", "0"], "0-1": ["0", "1"], "1/2": ["½", "½"], "+/-": ["+", "−"], "-/+": ["−", "+"], "-/-": ["−", "−"] };

const options = new URLSearchParams(location.search);
const option = (/** @type {string} */ name) => options.get(name)?.toLowerCase();
const number = Number(option("board") ?? 1);
const lowMs = Number(option("trouble") ?? 30) * 1000;
const overlay = find("#overlay", HTMLElement);
const feed = new Feed(`api/v1/boards/ws?board=${number}`);

overlay.dataset.theme = option("theme") ?? "studio";
overlay.dataset.layout = option("layout") ?? "row";
overlay.classList.toggle("flipped", option("flip") === "1");
overlay.classList.toggle("nameless", option("names") === "0");
for (const color of COLORS) find(`#${color}`, HTMLElement).hidden = option("side") === (color === "white" ? "black" : "white");
for (const name of VARIABLES) {
  const value = options.get(name);
  // A # would end the address, so a color may go without.
  const isLength = name === "size" || name === "radius";
  if (value) overlay.style.setProperty(`--${name}`, isLength ? value.replace(/^[\d.]+$/, "$&px") : value.replace(/^[\da-f]{3,8}$/i, "#$&"));
}

function draw() {
  const board = feed.boards.get(number);
  const row = board?.row;
  const times = ["waiting", "setup"].includes(row?.phase ?? "") ? undefined : board?.times(performance.now());
  overlay.hidden = !feed.connected && !board && performance.now() < 1500;
  overlay.classList.toggle("stale", row?.stale ?? true);
  write(find("#note", HTMLElement), !row || row.stale ? "No signal" : row.phase === "paused" ? "Paused" : "");
  COLORS.forEach((color, index) => {
    const player = find(`#${color}`, HTMLElement);
    write(find(".name", HTMLElement, player), options.get(color) || row?.[color] || (index ? "Black" : "White"));
    write(find(".time", HTMLElement, player), times ? written(times[color], option("tenths") === "1") : "–:––");
    write(find(".score", HTMLElement, player), SCORES[row?.result ?? ""]?.[index] ?? "");
    player.classList.toggle("running", row?.running === color);
    player.classList.toggle("flagged", Boolean(row?.[`${color}_flag`]));
    player.classList.toggle("low", Boolean(times && times[color] < lowMs && ["running", "paused"].includes(row?.phase ?? "")));
  });
}

setInterval(draw, DRAW_EVERY_MS);
