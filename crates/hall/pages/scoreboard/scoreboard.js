// The Arena for the whole room to see.

/** @import { Arena } from "../arena/model.js" */
import { countdown, inPlay, notBack, progress } from "../arena/model.js";
import { standingsTable } from "../arena/sheets.js";
import { BASE, OUT_OF_REACH, drawCode } from "../cards/code.js";
import { find, make, write } from "../dom.js";
import { follow, hallTime, within } from "../event/follow.js";
import { namesOf } from "../event/model.js";
import { table } from "../event/tables.js";
import { request } from "../hall/api.js";
import { pageThrough, warningOf } from "../projector/paging.js";

const TICK_MS = 200;
/** How long a pairing stands out where no clock tells that its players have come. */
const NEW_FOR_MS = 45_000;
const CROWDED_FROM = 13;
const part = (/** @type {string} */ selector) => find(selector, HTMLElement);

/** @type {Arena | null} */
let arena = null;
let drawnSeats = "";

/** @param {Arena} arena */
function drawSeats(arena) {
  const now = hallTime();
  const seat = (/** @type {Arena["games"][0]} */ game) => ({ game, isNew: game.on_clock ? game.move_by_ms !== null : now - game.paired_ms < NEW_FOR_MS });
  // Those who must find their board come first, so that they are never paged away.
  const seats = inPlay(arena).map(seat).sort((one, other) => Number(other.isNew) - Number(one.isNew));
  const state = JSON.stringify(seats.map(({ game, isNew }) => [game.number, isNew, countdown(game, now)]));
  if (state === drawnSeats) return;
  drawnSeats = state;
  const name = namesOf(arena);
  const drawn = table(`White has the ${arena.settings.white_side} of the clock. New games are in amber, with White’s time to move`, [
    ["Board", "main", ({ game }) => game.board],
    ["White", "name", ({ game }) => name(game.white)],
    ["Black", "name", ({ game }) => name(game.black)],
    ["Move in", "", ({ game }) => countdown(game, now)],
  ], seats);
  seats.forEach(({ isNew }, index) => drawn.tBodies[0].rows[index].classList.toggle("new", isNew));
  part("#seats").classList.toggle("crowded", seats.length >= CROWDED_FROM);
  part("#seats").replaceChildren(...(seats.length ? [drawn] : []));
  if (seats.some(({ isNew }) => isNew) && seats.filter(({ isNew }) => isNew).length < CROWDED_FROM) part("#seats").scrollTop = 0;
}

function tick() {
  if (!arena) return;
  const { phase, text } = progress(arena.times, hallTime());
  write(part("#time"), text);
  part("main").className = phase;
  [part("#podium").hidden, part("#room").hidden] = [phase !== "over", phase === "over"];
  drawSeats(arena);
}

async function drawInvitation() {
  const code = await request("GET", within(`arena/card?${BASE}`)).catch(() => null);
  part("#code").replaceChildren(...(code ? [drawCode(code, "Join")] : []));
  write(part("#invitation"), code ? OUT_OF_REACH || "Scan to join, to pause and to say “back”." : "To show the code for joining, unlock the hall in this browser.");
}

follow("arena", (/** @type {Arena | null} */ latest) => {
  if (latest && latest.id !== arena?.id) void drawInvitation();
  [arena, drawnSeats] = [latest, ""];
  write(part("#title"), arena ? `${arena.settings.name || "Arena"} · ${arena.settings.control}` : "There is no Arena yet");
  if (!arena) return;
  const waiting = arena.players.filter(({ status }) => status === "waiting").sort((one, other) => one.since_ms - other.since_ms);
  write(part("#waiting"), waiting.length && arena.games.length ? `Waiting: ${waiting.map(({ name }) => name).join(" · ")}` : "");
  write(part("#away"), notBack(arena).length ? `Not back yet: ${notBack(arena).map(({ name }) => name).join(" · ")}` : "");
  part("#table").replaceChildren(standingsTable(arena));
  part("#podium").replaceChildren(...arena.standings.filter(({ rank, games }) => rank <= 3 && games.length).map(({ rank, name, score }) =>
    make("li", { className: `place-${rank}` }, make("span", {}, name), make("small", {}, `Score ${score}`), make("b", {}, String(rank)))));
  tick();
}, (error) => write(part(".warning"), warningOf(error)));

setInterval(tick, TICK_MS);
pageThrough(part("#table"), part("#seats"));
