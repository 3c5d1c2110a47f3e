// The list of players: late entries, byes, withdrawals and corrections.

/** @import { Event, Player } from "./model.js" */
import { find, make, write } from "../dom.js";
import { attempt, onSubmit, request } from "../hall/api.js";
import { BYES } from "./model.js";

const dialog = find("#player", HTMLDialogElement);
const person = find("#person", HTMLFormElement);
const add = find("#add-player", HTMLFormElement);
const actions = find("#player-actions", HTMLElement);

let chosen = 0;

/** @param {object} change */
const change = async (change) => `${(await request("POST", "event/changes", change)).logged}.`;

/**
 * @param {Event} event
 * @param {Player} player
 */
function offer(event, player) {
  /** @type {Record<string, boolean>} */
  const offered = { withdraw: !player.out, reinstate: player.out, "release-phone": player.has_phone, "remove-player": event.rounds.length === 0 };
  for (const button of actions.querySelectorAll("button")) button.hidden = !offered[button.value];
}

/**
 * @param {Event} event
 * @param {Player} player
 */
function open(event, player) {
  chosen = player.number;
  write(find("h2", HTMLElement, dialog), player.name);
  offer(event, player);
  const toCome = Array.from({ length: Math.max(0, event.rounds_planned - event.rounds.length) }, (_, index) => String(event.rounds.length + 1 + index));
  find("#bye [name=round]", HTMLSelectElement).replaceChildren(...toCome.map((round) => new Option(round)));
  find("#bye", HTMLElement).hidden = toCome.length === 0 || event.settings.system !== "swiss";
  person.hidden = true;
  dialog.showModal();
  void attempt(person, async () => {
    const details = await request("GET", `event/players/${chosen}`);
    for (const input of person.querySelectorAll("input")) input.value = details[input.name] || "";
    person.hidden = false;
    return "";
  });
}

/** @param {Event} event */
export function showPlayers(event) {
  find("#list", HTMLElement).replaceChildren(...event.players.map((player) => {
    const byes = Object.entries(player.requested_byes).filter(([round]) => Number(round) > event.rounds.length);
    const notes = [player.rating, player.out && "withdrawn", ...byes.map(([round, bye]) => `bye in round ${round}, ${BYES[bye]}`)];
    return make("button", { type: "button", className: player.out ? "entry out" : "entry", onclick: () => open(event, player) },
      make("b", {}, String(player.number)),
      make("span", { className: "who" }, make("span", {}, `${player.title} ${player.name}`.trim()), make("small", {}, notes.filter(Boolean).join(" · "))));
  }));
  const player = event.players.find(({ number }) => number === chosen);
  if (player) offer(event, player);
  else dialog.close();
}

for (const button of actions.querySelectorAll("button")) {
  button.addEventListener("click", () => attempt(actions, () => change({ do: button.value, player: chosen })));
}
onSubmit(find("#bye", HTMLFormElement), ({ round, bye }) => change({ do: "bye", player: chosen, round: Number(round), bye: bye || null }));
onSubmit(person, (fields) => change({ do: "edit-player", player: chosen, person: { ...fields, rating: Number(fields.rating) } }));
onSubmit(add, async ({ name, rating }) => {
  const logged = await change({ do: "add-player", person: { name, rating: Number(rating) } });
  add.reset();
  return logged;
});
