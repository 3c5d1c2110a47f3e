// Creating an event, its settings, its reports and its log.

/** @import { Event } from "./model.js" */
import { find, make, write } from "../dom.js";
import { attempt, onSubmit, request } from "../hall/api.js";

const form = find("#settings", HTMLFormElement);
const history = find("#history", HTMLDetailsElement);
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
  another.hidden = find("#reports", HTMLElement).hidden = history.hidden = !event;
  for (const field of edited || isNew ? [] : fields) {
    const value = event?.settings[field.name];
    Object.assign(field, field.type === "checkbox" ? { checked: value } : { value: value || "" });
  }
}

async function showHistory() {
  if (!history.open) return;
  /** @type {[{ changes: { wall_ms: number, who: string, what: string }[] }, { events: { id: number, name: string }[] }]} */
  const [{ changes }, { events }] = await Promise.all([request("GET", "event/changes"), request("GET", "events")]);
  find("#log", HTMLElement).replaceChildren(...changes.reverse().map(({ wall_ms, who, what }) =>
    make("li", {}, make("small", {}, `${new Date(wall_ms).toLocaleString()} · ${who}`), what)));
  find("#others", HTMLElement).replaceChildren(...events.filter(({ id }) => id !== event?.id).map(({ id, name }) => {
    const onclick = () => attempt(history, async () => (await request("POST", `events/${id}/open`)).logged);
    return make("button", { type: "button", onclick }, `Open event ${id}: ${name}`);
  }));
}

/** @param {Event | null} latest */
export function showSettings(latest) {
  event = latest;
  fill();
  showHistory().catch(() => write(find("#log", HTMLElement), "The log could not be read."));
}

function settings() {
  const value = (/** @type {HTMLInputElement} */ field) => (field.type === "checkbox" ? field.checked : field.type === "number" ? Number(field.value) : field.value);
  return Object.fromEntries(fields.filter((field) => field.type !== "date" || field.value).map((field) => [field.name, value(field)]));
}

form.addEventListener("input", () => (edited = true));
history.addEventListener("toggle", () => showSettings(event));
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
  const query = new URLSearchParams(Object.entries(settings()).map(([name, value]) => [name, String(value)]));
  const { logged } = await request("POST", `events?${query}`, find("[name=file]", HTMLInputElement, form).files?.[0] ?? typed);
  [creating, edited, location.hash] = [false, false, "round"];
  form.reset();
  return `${logged}.`;
});
for (const button of find("#reports", HTMLElement).querySelectorAll("button")) {
  button.addEventListener("click", () => attempt(button, async () => {
    const href = URL.createObjectURL(new Blob([await request("GET", `event/${button.dataset.download}`)]));
    make("a", { href, download: button.dataset.name }).click();
    return "";
  }));
}
