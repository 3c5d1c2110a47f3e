// Creating an event, and its settings.

/** @import { Event } from "./model.js" */
import { find, write } from "../dom.js";
import { onSubmit, request } from "../hall/api.js";

const form = find("#settings", HTMLFormElement);
const another = find("#new-event", HTMLButtonElement);
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("label:not(.new) :is(input, select)")]);

/** @type {Event | null} */
let event = null;
let creating = false;
let edited = false;

function fill() {
  const isNew = creating || !event;
  write(find("#settings-title", HTMLElement), isNew ? "New event" : "Settings");
  write(find("#save", HTMLElement), isNew ? "Create the event" : "Save settings");
  write(another, creating ? "Cancel" : "New event…");
  for (const label of form.querySelectorAll("label")) label.hidden = label.classList.contains("new") && !isNew;
  another.hidden = find("#reports", HTMLElement).hidden = !event;
  for (const field of edited || isNew ? [] : fields) {
    const value = event?.settings[field.name];
    Object.assign(field, field.type === "checkbox" ? { checked: value } : { value: value || "" });
  }
}

/** @param {Event | null} latest */
export function showSettings(latest) {
  event = latest;
  fill();
}

function settings() {
  const value = (/** @type {HTMLInputElement} */ field) => (field.type === "checkbox" ? field.checked : field.type === "number" ? Number(field.value) : field.value);
  return Object.fromEntries(fields.filter((field) => field.type !== "date" || field.value).map((field) => [field.name, value(field)]));
}

form.addEventListener("input", () => (edited = true));
another.addEventListener("click", () => {
  [creating, edited] = [!creating, false];
  form.reset();
  fill();
});
onSubmit(form, async ({ typed }) => {
  if (event && !creating) {
    await request("POST", "event/changes", { do: "settings", settings: settings() });
    edited = false;
    return "The settings are saved.";
  }
  const inPlay = event?.rounds.at(-1)?.games.some((game) => !game.result);
  if (inPlay && !confirm("The present event has games with no result. Leave it for a new one?")) return "";
  const query = new URLSearchParams(Object.entries(settings()).map(([name, value]) => [name, String(value)]));
  const { logged } = await request("POST", `events?${query}`, find("[name=file]", HTMLInputElement, form).files?.[0] ?? typed);
  [creating, edited, location.hash] = [false, false, "round"];
  form.reset();
  return `${logged}.`;
});
