// Creating an event, and its settings.

/** @import { Event } from "./model.js" */
import { find, make, write } from "../dom.js";
import { onSubmit, request } from "../hall/api.js";
import { pin } from "./follow.js";
import { LiveForm } from "./form.js";
import { showBoardsInUse } from "./history.js";
import { TIE_BREAKS, change } from "./model.js";
import { preview } from "./preview.js";

const form = find("#settings", HTMLFormElement);
const another = find("#new-event", HTMLButtonElement);
const tieBreaks = Object.keys(TIE_BREAKS).slice(1).map((_, index) => make("select", { name: `tie_break_${index}` },
  new Option(index ? "No more" : "The usual ones", ""), ...Object.entries(TIE_BREAKS).filter(([word]) => !index || word !== "none").map(([word, { name }]) => new Option(name, word))));
find("#tie-breaks", HTMLElement).replaceWith(...tieBreaks.map((select, index) => make("label", {}, `Tie-break ${index + 1}`, select)));
const live = new LiveForm(/** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("label:not(.new) :is(input, select)")]));

/** @type {Event | null} */
let event = null;
let creating = false;

function offerNextTieBreak() {
  const used = tieBreaks.map(({ value }) => Boolean(value)).lastIndexOf(true) + 1;
  tieBreaks.forEach(({ parentElement }, index) => parentElement && (parentElement.hidden = index > used));
}

/** @param {Event} event */
function valuesOf({ settings, tie_breaks }) {
  const order = settings.tie_breaks ? settings.tie_breaks.split(",") : settings.cut1_first ? tie_breaks : [];
  const unset = Object.entries(settings).filter(([, value]) => value === 0).map(([name]) => [name, ""]);
  return { ...settings, ...Object.fromEntries([...unset, ...order.map((word, index) => [`tie_break_${index}`, word])]) };
}

function fill() {
  const isNew = creating || !event;
  write(find("#settings-title", HTMLElement), isNew ? "New event" : "Settings");
  write(find("#save", HTMLElement), isNew ? "Create the event" : "Save settings");
  write(another, creating ? "Cancel" : "New event…");
  for (const label of form.querySelectorAll("label")) label.hidden = label.classList.contains("new") && !isNew;
  another.hidden = find("#reports", HTMLElement).hidden = !event;
  if (event && !creating) live.show(valuesOf(event), event.version);
  offerNextTieBreak();
  void showBoardsInUse(isNew);
}

/** @param {Event | null} latest */
export function showSettings(latest) {
  if (event && latest?.id !== event.id) clear();
  event = latest;
  fill();
}

function clear() {
  live.forgetEdits();
  form.reset();
}

function settings() {
  const given = Object.entries(live.values()).filter(([name, value]) => value !== "" && !name.startsWith("tie_break_"));
  return { ...Object.fromEntries(given), tie_breaks: tieBreaks.map(({ value }) => value).filter(Boolean).join(",") };
}

form.addEventListener("input", offerNextTieBreak);
another.addEventListener("click", () => {
  creating = !creating;
  clear();
  fill();
});
onSubmit(form, async ({ typed }) => {
  if (event && !creating) {
    let logged = "";
    await live.save(async (version) => ({ logged } = await change({ do: "settings", settings: settings() }, version)));
    return `${logged}.`;
  }
  const query = new URLSearchParams(Object.entries(settings()).map(([name, value]) => [name, String(value)]));
  return preview(find("[name=file]", HTMLInputElement, form).files?.[0] ?? typed, `events/preview?${query}`, "Create it", async (file) => {
    const created = await request("POST", `events?${query}`, file);
    pin(created.id);
    [creating, location.hash] = [false, "round"];
    clear();
    return created;
  });
});
