// A player's place in an Arena, on their phone.

/**
 * @import { Arena, Standing, Status, Times } from "../arena/model.js"
 * @typedef {{ board: number, color: string, opponent: string, move_by_ms: number | null, result: string | null, late: boolean, side: string | null, needs_arbiter: boolean }} Game
 * @typedef {{ arena: string, now_ms: number, times: Times, players: number, standing: Standing, status: Status, pausing: boolean, game: Game | null }} Place
 */
import { countdown, progress } from "../arena/model.js";
import { score, sheet } from "../arena/sheets.js";
import { capitalised, find, make, write } from "../dom.js";
import { onSubmit, request } from "../hall/api.js";
import { action, keepShowing, line, ownKey } from "../play/screen.js";

const key = ownKey("flagfall-arena-key");
/** The name and rating, for the next Arena. */
const REMEMBERED = "flagfall-arena-player";
const form = find("#join", HTMLFormElement);

let wasPlaying = true;

/**
 * @param {string} method
 * @param {object} [body]
 */
const ask = (method, body) => request(method, inArena("arena/me"), body, key);

/**
 * A route for the Arena whose code was scanned.
 * @param {string} route
 */
function inArena(route) {
  const id = /^#a(\d{1,9})-/.exec(location.hash)?.[1];
  return id ? `${route}?id=${id}` : route;
}

/** @param {Game} game */
function describeResult({ result, color, opponent, late }) {
  const hasWon = (color === "white") === ["1-0", "+/-"].includes(result ?? "");
  const how = !result ? `Your game against ${opponent} was cancelled` : `You ${result === "1/2" ? "drew" : hasWon ? "won" : "lost"} against ${opponent}`;
  return `${how}${result && late ? ", too late to count" : ""}.`;
}

/**
 * @param {string} text
 * @param {string} deed
 */
const say = (text, deed) => action(text, () => ask("POST", { do: deed }).then(() => ""), deed === "back" ? "primary" : "");

/**
 * @param {Place} place
 * @param {string} phase
 */
function situation({ status, pausing, game, now_ms }, phase) {
  if (status === "playing" && game) {
    const due = countdown(game, now_ms);
    const hint = phase === "over" ? "This game no longer counts." : due && `White must start the clock and move in ${due}.`;
    const choice = phase === "running" ? [pausing ? say("Play on after this game", "back") : say("Pause after this game", "pause")] : [];
    const side = game.side ? `Your side of the clock is the ${game.side}, seen from its front.${due ? " Begin with White’s end of the lever up." : ""}` : "";
    const advice = game.needs_arbiter ? line("The hall may not get your result from the clock. Tell the arbiter who wins.", "alert") : line(hint);
    return [line(`Board ${game.board}, ${capitalised(game.color)}`, "big"), line(`against ${game.opponent}`), line(side), advice, ...choice];
  }
  const last = line(game ? describeResult(game) : "");
  if (["closing", "over"].includes(phase)) return [last];
  // It stands where “I am back” did, so that a second tap does nothing.
  const queued = make("button", { type: "button", disabled: true }, "You are in the queue");
  if (status === "waiting") return [line("Waiting for a game", "big"), last, queued, say("Pause", "pause")];
  return [line(status === "paused" ? "Paused" : "Ready for another?", "big"), last, say("I am back", "back"), ...(status === "resting" ? [say("Pause", "pause")] : [])];
}

async function ownPlace() {
  /** @type {Place} */
  const place = await ask("GET");
  const [{ standing, status }, { phase, text }] = [place, progress(place.times, place.now_ms)];
  form.hidden = true;
  write(find("#title", HTMLElement), place.arena || "Arena");
  if (status === "playing" && !wasPlaying) navigator.vibrate?.(400);
  wasPlaying = status === "playing";
  const rank = standing.games.length ? ` · rank ${standing.rank} of ${place.players}` : "";
  return [line(text), make("p", {}, `${standing.name} · score `, score(standing), rank), make("p", {}, standing.games.length > 0 && "Points by game: ", sheet(standing)), ...situation(place, phase)];
}

async function offerToJoin() {
  if (!location.hash) return [line("Scan the code on the scoreboard.")];
  if (form.hidden) {
    form.hidden = false;
    /** @type {Arena | null} */
    const arena = await request("GET", inArena("arena")).catch(() => null);
    write(find("#title", HTMLElement), arena?.settings.name || "Arena");
    find("#names", HTMLElement).replaceChildren(...(arena?.players ?? []).filter((player) => !player.has_phone).map(({ name }) => new Option(name)));
  }
  return [];
}

for (const input of form.querySelectorAll("input")) input.value = JSON.parse(localStorage.getItem(REMEMBERED) ?? "{}")[input.name] ?? "";
onSubmit(form, async ({ name, rating }) => {
  localStorage.setItem(REMEMBERED, JSON.stringify({ name, rating }));
  await request("POST", "arena/join", { code: location.hash.slice(1), name, rating: Number(rating), key });
  return "";
});
keepShowing(ownPlace, offerToJoin);
