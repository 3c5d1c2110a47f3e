// The players, for an arbiter who speaks for those with no phone.

/** @import { Arena, Player } from "./model.js" */
import { find, make, write } from "../dom.js";
import { hallTime, within } from "../event/follow.js";
import { preview } from "../event/preview.js";
import { attempt, onSubmit, request } from "../hall/api.js";
import { renew } from "../play/renew.js";
import { change, logged, progress } from "./model.js";

const STATUS = { waiting: "waiting", playing: "playing", resting: "has not said “back”", paused: "paused" };

const dialog = find("#player", HTMLDialogElement);
const person = find("#person", HTMLFormElement);
const add = find("#add-player", HTMLFormElement);
const actions = find("#player-actions", HTMLElement);
const list = find("#list", HTMLElement);
const file = find("#list-file", HTMLInputElement);

/** @type {Arena | undefined} */
let latest;
let chosen = 0;
/** The one that the name and the rating were read from. */
let version = 0;

/**
 * @param {Arena} arena
 * @param {Player} player
 */
function offer(arena, { number, status, has_phone }) {
  const isUnpaired = arena.games.every(({ white, black }) => white !== number && black !== number);
  /** @type {Record<string, boolean>} */
  const offered = { pause: status === "resting", "release-phone": has_phone, "remove-player": isUnpaired };
  for (const button of actions.querySelectorAll("button")) button.hidden = !offered[button.value];
}

/** @param {number} number */
function open(number) {
  const [arena, player] = [latest, latest?.players.find((each) => each.number === number)];
  if (!arena || !player) return;
  [chosen, version] = [player.number, arena.version];
  write(find("h2", HTMLElement, dialog), player.name);
  write(find(".outcome", HTMLElement, dialog), "");
  find("[name=name]", HTMLInputElement, person).value = player.name;
  find("[name=rating]", HTMLInputElement, person).value = String(player.rating || "");
  offer(arena, player);
  dialog.showModal();
}

/**
 * @param {Arena} arena
 * @param {Player} player
 */
function row(arena, player) {
  const { number, name, rating, status, pausing, has_phone } = player;
  const isOver = progress(arena.times, hallTime()).phase === "over";
  const notes = [rating, !isOver && STATUS[status] + (pausing ? ", and then pausing" : ""), has_phone && "phone"];
  const label = pausing || ["resting", "paused"].includes(status) ? "Back" : "Pause";
  const onclick = () => attempt(quick, () => logged({ do: label.toLowerCase(), player: number }));
  const quick = make("button", { type: "button", className: status === "resting" ? "primary" : "", ariaLabel: `${label}: ${name}`, hidden: isOver, onclick }, label);
  const entry = make("button", { type: "button", className: "entry", value: String(number), onclick: () => open(number) },
    make("span", { className: "who" }, make("span", {}, name), make("small", {}, notes.filter(Boolean).join(" · "))));
  return make("div", { className: "game" }, entry, quick);
}

/** @param {Arena} arena */
export function showPlayers(arena) {
  latest = arena;
  renew(list, [...arena.players].sort((one, other) => one.name.localeCompare(other.name)).map((player) => row(arena, player)));
  const player = arena.players.find(({ number }) => number === chosen);
  if (player) offer(arena, player);
  else dialog.close();
}

for (const button of actions.querySelectorAll("button")) {
  button.addEventListener("click", () => attempt(actions, () => logged({ do: button.value, player: chosen })));
}
onSubmit(person, async ({ name, rating }) => {
  const saved = await change({ do: "edit-player", player: chosen, name, rating: Number(rating) }, version);
  version = saved.version;
  return `${saved.logged}.`;
});
onSubmit(add, async ({ name, rating }) => {
  const said = await logged({ do: "add-player", name, rating: Number(rating) });
  add.reset();
  return said;
});
find("#add-list", HTMLElement).addEventListener("click", () => file.click());
file.addEventListener("change", async () => {
  const [list, route] = [file.files?.[0], within("arena/players")];
  if (list) await attempt(add, () => preview(list, within("arena/players/preview"), "Add them", (same) => request("POST", route, same)));
  file.value = "";
});
