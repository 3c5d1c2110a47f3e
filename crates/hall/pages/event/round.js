// The round: pairing it, running its clocks, and its results.

/**
 * @import { Feed } from "../feed.js"
 * @import { Event, Game } from "./model.js"
 */
import { find, make, write } from "../dom.js";
import { COLORS, written } from "../feed.js";
import { attempt, request } from "../hall/api.js";
import { BYES, hallTime, namesOf, spelled } from "./model.js";

const picker = find("#shown-round", HTMLSelectElement);
const actions = find("#round-actions", HTMLElement);
const dialog = find("#result", HTMLDialogElement);
const file = find("#pairings-file", HTMLInputElement);
const button = (/** @type {string} */ id) => find(`#${id}`, HTMLButtonElement);

/** @type {Event | undefined} */
let event;
/** The game whose result is being entered. */
let chosen = { round: 0, board: 0, players: [0, 0] };
/** @type {{ game: Game, entry: HTMLElement, confirm: HTMLButtonElement }[]} */
let cards = [];

/**
 * @param {typeof chosen} game
 * @param {string | null} result
 * @returns {Promise<string>}
 */
async function enter(game, result) {
  return (await request("POST", "event/changes", { do: "result", ...game, result })).logged;
}

/**
 * @param {Game} game
 * @param {(number: number) => string} name
 */
function card(game, name) {
  const place = { round: Number(picker.value), board: game.board, players: [game.white, game.black] };
  const entry = make("button", { type: "button", className: "entry" },
    make("b", {}, String(game.board)),
    make("span", { className: "who" }, make("span", {}, name(game.white)), make("span", {}, name(game.black)), make("small", {})),
    game.result ? make("span", { className: "score" }, spelled(game.result)) : make("span", { className: "times" }, make("span", {}), make("span", {})));
  entry.dataset.board = String(game.board);
  entry.addEventListener("click", () => {
    chosen = place;
    write(find("h2", HTMLElement, dialog), `Round ${place.round}, board ${game.board}`);
    write(find("#result-players", HTMLElement), `${name(game.white)} – ${name(game.black)}`);
    write(find(".outcome", HTMLElement, dialog), "");
    for (const each of find("#outcomes", HTMLElement).querySelectorAll("button")) each.ariaPressed = String(each.value === game.result);
    button("no-result").hidden = !game.result || place.round !== event?.rounds.length;
    dialog.showModal();
  });
  const confirm = make("button", { type: "button", className: "primary", hidden: true });
  confirm.addEventListener("click", () => attempt(confirm, () => enter(place, confirm.value)));
  return { game, entry, confirm };
}

function draw() {
  if (!event) return;
  const [number, name] = [Number(picker.value), namesOf(event)];
  const round = event.rounds[number - 1];
  cards = (round?.games ?? []).map((game) => card(game, name));
  find("#games", HTMLElement).replaceChildren(...cards.map(({ entry, confirm }) => make("div", { className: "game" }, entry, confirm)));
  const byes = Object.entries(round?.byes ?? {}).map(([player, bye]) => `${name(Number(player))} (${BYES[bye]})`);
  write(find("#byes", HTMLElement), byes.length ? `Not playing: ${byes.join("; ")}` : "");

  const isLast = number === event.rounds.length;
  const inPlay = Boolean(round?.games.some((game) => !game.result));
  const anotherIsDue = isLast && !inPlay && event.rounds.length < event.rounds_planned;
  write(button("pair"), `Pair round ${event.rounds.length + 1}`);
  write(button("start"), !round?.started_ms ? "Start the round" : round.paused ? "Resume all" : "Start the rest");
  button("start").classList.toggle("primary", !round?.started_ms || round.paused);
  button("pair").hidden = !anotherIsDue;
  button("pair-from").hidden = !isLast || inPlay;
  button("unpair").hidden = !isLast || !inPlay || round.games.some((game) => game.result && game.decided_by !== "withdrawal");
  for (const each of actions.querySelectorAll("button")) if (each.dataset.clocks) each.hidden = !isLast || !inPlay;
}

/** @param {Event} latest */
export function showRound(latest) {
  const isNew = latest.id !== event?.id || latest.rounds.length !== event.rounds.length;
  event = latest;
  if (isNew) {
    picker.replaceChildren(...event.rounds.map((_, index) => new Option(`Round ${index + 1}`, String(index + 1), false, true)));
    picker.hidden = event.rounds.length === 0;
    find("#problems", HTMLElement).replaceChildren();
  }
  draw();
}

function progress() {
  const round = event?.rounds[Number(picker.value) - 1];
  if (!event || !round) return "No round has been paired yet.";
  const open = round.games.filter((game) => !game.result).length;
  if (!open) return Number(picker.value) >= event.rounds_planned ? "The event is over." : "Every game has a result.";
  if (!round.started_ms) return "Not started.";
  const [since, grace] = [hallTime() - round.started_ms, event.settings.default_minutes * 60_000];
  if (since < 0) return `Starts in ${written(-since)}.`;
  return `${open} in play. ${since < grace ? `Default time ends in ${written(grace - since)}.` : "Default time has passed."}`;
}

/**
 * What changes by the second: the times, and what the clocks propose.
 * @param {Feed} feed
 */
export function tickRound(feed) {
  write(find("#progress", HTMLElement), progress());
  const name = event && namesOf(event);
  for (const { game, entry, confirm } of cards) {
    const board = game.on_clock && !game.result && Number(picker.value) === event?.rounds.length ? feed.boards.get(game.board) : undefined;
    const proposal = board && !board.row.stale ? board.row.result || board.row.proposed_result.replace("?", "") : "";
    // The hall takes a result by itself only from the game that was set up for this round.
    const untaken = proposal && board?.row.result && "Is this game the one on the clock?";
    const claim = game.claimed_by && `${name?.(game.claimed_by)} claims a forfeit${game.disputed ? ". The opponent objects: please decide" : ""}`;
    const clock = board && (board.row.stale || board.row.white_flag || board.row.black_flag || board.row.phase === "paused") && board.row.status;
    write(find("small", HTMLElement, entry), claim || untaken || clock || (game.decided_by && game.decided_by !== "arbiter" ? `From the ${game.decided_by}` : ""));
    entry.classList.toggle("called", Boolean(claim || proposal));
    const times = board && !["waiting", "setup"].includes(board.row.phase) && board.times(performance.now());
    entry.querySelectorAll(".times span").forEach((time, index) => write(time, times ? written(times[COLORS[index]]) + (board.row.stale ? "?" : "") : ""));
    Object.assign(confirm, { hidden: !proposal, value: proposal });
    write(confirm, `Board ${game.board}: confirm ${spelled(proposal)}`);
  }
}

/** @param {string} task */
async function tellClocks(task) {
  /** @type {{ done: number, without_clock: number, problems: { board: number, problem: string }[] }} */
  const { done, without_clock, problems } = await request("POST", "event/clocks", { do: task });
  const line = (/** @type {number} */ board, /** @type {string} */ problem) => `Board ${board}: ${problem}`;
  find("#problems", HTMLElement).replaceChildren(...problems.map(({ board, problem }) => make("li", {}, `${line(board, problem)}.`)));
  const did = { set: "set and read back", start: "told to start", pause: "paused" }[task];
  if (done + problems.length === 0) return task === "start" ? "The round has started." : "No board of this round has a clock in the hall.";
  return `Clocks ${did}: ${done} of ${done + problems.length}.${without_clock ? ` Boards with no clock in the hall: ${without_clock}.` : ""}`;
}

picker.addEventListener("change", draw);
for (const each of actions.querySelectorAll("button")) {
  const task = each.dataset.clocks;
  if (task) each.addEventListener("click", () => attempt(each, () => tellClocks(task)));
}
const pair = (/** @type {Blob | undefined} */ trf) => attempt(actions, async () => (await request("POST", "event/pairings", trf)).logged);
button("pair").addEventListener("click", () => pair(undefined));
button("pair-from").addEventListener("click", () => file.click());
file.addEventListener("change", async () => {
  if (file.files?.[0]?.size) await pair(file.files[0]);
  file.value = "";
});
button("unpair").addEventListener("click", () => {
  if (!confirm(`Take back the pairings of round ${picker.value}?`)) return;
  void attempt(actions, async () => (await request("POST", "event/changes", { do: "unpair", round: Number(picker.value) })).logged);
});
for (const each of find("#outcomes", HTMLElement).querySelectorAll("button")) {
  each.addEventListener("click", () => attempt(dialog, async () => {
    const logged = await enter(chosen, each.value || null);
    dialog.close();
    void attempt(actions, async () => logged);
    return "";
  }));
}
