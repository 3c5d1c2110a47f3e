// Creating an Arena, its settings and its boards. A new one begins with the settings of the last.

/** @import { Arena } from "./model.js" */
import { find, make, write } from "../dom.js";
import { attempt, onSubmit, request } from "../hall/api.js";
import { change } from "./model.js";

const form = find("#settings", HTMLFormElement);
const another = find("#new-event", HTMLButtonElement);
const boards = find("#boards", HTMLElement);
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, select")]);

/** @type {Arena | null} */
let arena = null;
let creating = false;
let edited = false;

/** @param {Arena | null} latest */
export function showSettings(latest) {
  arena = latest;
  const isNew = creating || !arena;
  write(find("#settings-title", HTMLElement), isNew ? "New Arena" : "Settings");
  write(find("#save", HTMLElement), isNew ? "Create the Arena" : "Save settings");
  write(another, creating ? "Cancel" : "New Arena…");
  another.hidden = boards.hidden = find("#reports", HTMLElement).hidden = !arena;
  if (!arena) return;
  const { settings, closed_boards } = arena;
  find("#series", HTMLElement).hidden = !settings.series;
  /** @type {Record<string, unknown>} */
  const values = { ...settings, ...settings.scoring, best: settings.series_rules.best, points: settings.series_rules.points.join(" ") };
  for (const field of edited ? [] : fields) Object.assign(field, { [field.type === "checkbox" ? "checked" : "value"]: values[field.name] });
  find(".bar", HTMLElement, boards).replaceChildren(...Array.from({ length: settings.boards }, (_, index) => {
    const [board, isClosed] = [index + 1, closed_boards.includes(index + 1)];
    const onclick = () => attempt(boards, () => change({ do: "board", board, open: isClosed }));
    return make("button", { type: "button", ariaLabel: `Board ${board}`, ariaPressed: String(!isClosed), onclick }, String(board));
  }));
}

function settings() {
  const value = (/** @type {HTMLInputElement} */ field) => (field.type === "checkbox" ? field.checked : field.type === "number" ? Number(field.value) : field.value);
  const { fire, no_draw_streaks, no_berserk, best, points, ...rest } = Object.fromEntries(fields.map((field) => [field.name, value(field)]));
  return { ...rest, scoring: { fire, no_draw_streaks, no_berserk }, series_rules: { best, points: String(points).match(/\d+/g)?.map(Number) ?? [] } };
}

form.addEventListener("input", () => (edited = true));
another.addEventListener("click", () => {
  [creating, edited] = [!creating, false];
  showSettings(arena);
});
onSubmit(form, async () => {
  const isNew = creating || !arena;
  await (isNew ? request("POST", "arenas", settings()) : change({ do: "settings", settings: settings() }));
  [creating, edited] = [false, false];
  if (isNew) location.hash = "players";
  return isNew ? "The Arena is created. Add players here, or let them scan the scoreboard’s code." : "The settings are saved.";
});
