// The list of players: late entries, byes, withdrawals, seating and corrections.

/** @import { Event } from "./model.js" */
import { report } from "../action.js";
import { capitalised, find, make, write } from "../dom.js";
import { attempt, onSubmit, request } from "../hall/api.js";
import { renew } from "../play/renew.js";
import { meant } from "./follow.js";
import { change, namesOf, worthOf } from "./model.js";

const dialog = find("#player", HTMLDialogElement);
const outcome = find(".outcome", HTMLElement, dialog);
const person = find("#person", HTMLFormElement);
const add = find("#add-player", HTMLFormElement);
const actions = find("#player-actions", HTMLElement);
const other = find("#other", HTMLFormElement);
const otherPlayer = find("select", HTMLSelectElement, other);

/** @type {Event | undefined} */
let event;
/** By id, as round 1 renumbers the players. With the round, and the version that each part of the dialog has shown. */
let chosen = { player: { id: 0 }, round: 0, seen: { person: 0, arrangements: 0, pairings: 0 } };

/** @param {object} deed */
const logged = async (deed) => `${(await change(deed)).logged}.`;

/**
 * @param {keyof typeof chosen.seen} part
 * @param {object} deed
 */
async function save(part, deed) {
  const { seen } = chosen;
  const saved = await change(deed, seen[part]);
  seen[part] = saved.version;
  return `${saved.logged}.`;
}

/**
 * @param {Event} event
 * @param {number} number
 */
const keptApartFrom = ({ kept_apart }, number) => kept_apart.filter((two) => two.includes(number)).map(([one, other]) => one + other - number);

function offer() {
  const player = event?.players.find(({ id }) => id === chosen.player.id);
  if (!event || !player) return dialog.close();
  const second = event.players.find(({ id }) => id === Number(otherPlayer.value));
  const [areApart, inPlay] = [keptApartFrom(event, player.number).includes(second?.number ?? 0), Boolean(event.rounds.at(-1)?.games.some((game) => !game.result))];
  /** @type {Record<string, boolean>} */
  const offered = {
    withdraw: !player.out, reinstate: player.out, "release-phone": player.has_phone, "remove-player": event.rounds.length === 0,
    "keep-apart": !areApart, "let-meet": areApart, swap: inPlay, pair: inPlay,
  };
  for (const button of [actions, other].flatMap((part) => [...part.querySelectorAll("button")])) button.hidden = !offered[button.value];
}

/** @param {number} id */
function open(id) {
  const player = event?.players.find((each) => each.id === id);
  if (!event || !player) return;
  const { version } = event;
  const own = (chosen = { player: { id }, round: event.rounds.length, seen: { person: version, arrangements: version, pairings: version } });
  write(find("h2", HTMLElement, dialog), player.name);
  otherPlayer.replaceChildren(...event.players.filter((each) => each !== player).map((each) => new Option(each.name, String(each.id))));
  other.hidden = event.settings.system !== "swiss";
  offer();
  const paired = event.rounds.length;
  const toCome = Array.from({ length: Math.max(0, event.rounds_planned - paired) }, (_, index) => String(paired + 1 + index));
  find("#bye [name=round]", HTMLSelectElement).replaceChildren(...toCome.map((round) => new Option(round)));
  for (const option of find("#bye [name=bye]", HTMLSelectElement).options) if (option.value) write(option, capitalised(worthOf(event, option.value)));
  find("#bye", HTMLElement).hidden = toCome.length === 0 || event.settings.system !== "swiss";
  find("#fixed input", HTMLInputElement).value = String(player.fixed_board ?? "");
  person.hidden = true;
  dialog.showModal();
  report(outcome, "", "done");
  // By the time of the answer, the dialog may be another player's.
  request("GET", meant(`event/players/${player.number}`, version)).then((details) => {
    if (chosen !== own) return;
    for (const input of person.querySelectorAll("input")) input.value = details[input.name] || "";
    person.hidden = false;
  }, (error) => chosen === own && report(outcome, `${capitalised(error.message)}.`, "alarm"));
}

/** @param {Event} latest */
export function showPlayers(latest) {
  event = latest;
  const name = namesOf(latest);
  renew(find("#list", HTMLElement), latest.players.map((player) => {
    const byes = Object.entries(player.requested_byes).filter(([round]) => Number(round) > latest.rounds.length);
    const notes = [
      player.rating, player.out && "withdrawn", player.fixed_board && `at board ${player.fixed_board}`,
      ...byes.map(([round, bye]) => `bye in round ${round}, ${worthOf(latest, bye)}`), ...keptApartFrom(latest, player.number).map((number) => `apart from ${name(number)}`),
    ];
    return make("button", { type: "button", value: String(player.id), className: player.out ? "entry out" : "entry", onclick: () => open(player.id) },
      make("b", {}, String(player.number)),
      make("span", { className: "who" }, make("span", {}, `${player.title} ${player.name}`.trim()), make("small", {}, notes.filter(Boolean).join(" · "))));
  }));
  offer();
}

/** @param {string} deed */
function withOther(deed) {
  const [players, round] = [[chosen.player, { id: Number(otherPlayer.value) }], chosen.round];
  if (deed === "swap") return { do: deed, round, players };
  return deed === "pair" ? { do: deed, round, white: players[0], black: players[1] } : { do: "keep-apart", players, apart: deed === "keep-apart" };
}

for (const button of actions.querySelectorAll("button")) {
  button.addEventListener("click", () => attempt(actions, () => logged({ do: button.value, player: chosen.player })));
}
for (const button of other.querySelectorAll("button")) button.addEventListener("click", () => attempt(other, () => {
  const deed = withOther(button.value);
  return deed.do === "keep-apart" ? logged(deed) : save("pairings", deed);
}));
otherPlayer.addEventListener("change", offer);
onSubmit(find("#bye", HTMLFormElement), ({ round, bye }) => save("arrangements", { do: "bye", player: chosen.player, round: Number(round), bye: bye || null }));
onSubmit(find("#fixed", HTMLFormElement), ({ board }) => save("arrangements", { do: "fix-board", player: chosen.player, board: Number(board) || null }));
onSubmit(person, (fields) => save("person", { do: "edit-player", player: chosen.player, person: { ...fields, rating: Number(fields.rating) } }));
onSubmit(add, async ({ name, rating }) => {
  const said = await logged({ do: "add-player", person: { name, rating: Number(rating) } });
  add.reset();
  return said;
});
