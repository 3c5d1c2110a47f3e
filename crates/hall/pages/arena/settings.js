// Creating an Arena, its settings and its boards. A new one begins with the settings of the last.

/** @import { Arena } from "./model.js" */
import { find, make, write } from "../dom.js";
import { pin } from "../event/follow.js";
import { LiveForm } from "../event/form.js";
import { showBoardsInUse } from "../event/history.js";
import { attempt, onSubmit, request } from "../hall/api.js";
import { renew } from "../play/renew.js";
import { change, logged } from "./model.js";

const form = find("#settings", HTMLFormElement);
const another = find("#new-event", HTMLButtonElement);
const boards = find("#boards", HTMLElement);
const live = new LiveForm(/** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, select, textarea")]));

/** @type {Arena | null} */
let arena = null;
let creating = false;

/** @param {Arena | null} latest */
export function showSettings(latest) {
  if (arena && latest?.id !== arena.id) live.forgetEdits();
  arena = latest;
  const isNew = creating || !arena;
  write(find("#settings-title", HTMLElement), isNew ? "New Arena" : "Settings");
  write(find("#save", HTMLElement), isNew ? "Create the Arena" : "Save settings");
  write(another, creating ? "Cancel" : "New Arena…");
  another.hidden = boards.hidden = find("#reports", HTMLElement).hidden = !arena;
  void showBoardsInUse(isNew);
  if (!arena) return;
  const { settings, closed_boards, by_hand } = arena;
  const { best, points, aliases } = settings.series_rules;
  Object.assign(find("#series", HTMLAnchorElement), { hidden: !settings.series, href: `series?${new URLSearchParams({ name: settings.series })}` });
  const lines = Object.entries(aliases).map(([alias, name]) => `${alias} = ${name}`).join("\n");
  live.show({ ...settings, ...settings.scoring, best, points: points.join(" "), aliases: lines, ...(creating && { trial: false }) }, arena.version);
  const numbers = Array.from({ length: settings.boards }, (_, index) => settings.first_board + index);
  showSwitches("#in-play", "Board", numbers, (board) => !closed_boards.includes(board), (board, open) => ({ do: "board", board, open }));
  showSwitches("#by-hand", "By hand: board", numbers, (board) => by_hand.includes(board), (board, isOn) => ({ do: "by-hand", board, by_hand: isOn }));
}

/**
 * @param {string} selector
 * @param {string} label
 * @param {number[]} numbers
 * @param {(board: number) => boolean} isOn
 * @param {(board: number, isOn: boolean) => object} changeTo
 */
function showSwitches(selector, label, numbers, isOn, changeTo) {
  renew(find(selector, HTMLElement), numbers.map((board) => {
    const deed = changeTo(board, !isOn(board));
    return make("button", { type: "button", ariaLabel: `${label} ${board}`, ariaPressed: String(isOn(board)), onclick: () => attempt(boards, () => logged(deed)) }, String(board));
  }));
}

/** @param {string} text */
function readAliases(text) {
  const pairs = text.split("\n").filter((line) => line.trim()).map((line) => {
    const [alias, name, ...more] = line.split("=").map((part) => part.trim());
    if (!alias || !name || more.length) throw new Error(`write “${line.trim()}” as another name, an = sign, and the name to count it under`);
    return [alias, name];
  });
  const twice = pairs.find(([alias], index) => pairs.findIndex(([other]) => other === alias) < index);
  if (twice) throw new Error(`the other name ${twice[0]} is given twice`);
  return Object.fromEntries(pairs);
}

function settings() {
  const { fire, no_draw_streaks, no_berserk, best, points, aliases, ...rest } = live.values();
  const series_rules = { best, points: String(points).match(/\d+/g)?.map(Number) ?? [], aliases: readAliases(String(aliases)) };
  return { ...rest, scoring: { fire, no_draw_streaks, no_berserk }, series_rules };
}

another.addEventListener("click", () => {
  creating = !creating;
  live.forgetEdits();
  showSettings(arena);
});
onSubmit(form, async () => {
  if (arena && !creating) {
    await live.save((version) => change({ do: "settings", settings: settings() }, version));
    return "The settings are saved.";
  }
  pin((await request("POST", "arenas", settings())).id);
  [creating, location.hash] = [false, "players"];
  live.forgetEdits();
  return "The Arena is created. Add players here, or let them scan the scoreboard’s code.";
});
