// Shows what has been understood of a file, and saves it only once the arbiter has seen that.

/**
 * @typedef {{ name: string, rating: number, title: string, federation: string, fide_id: string, birth: string }} Person
 * @typedef {{ part: string, remark: string }} Part
 * @typedef {object} Import
 * @property {number} players
 * @property {number} rated
 * @property {Person[]} first_players
 * @property {Part[]} used
 * @property {Part[]} ignored
 * @property {number} more_ignored
 * @property {string[]} withdrawn
 * @property {string[]} notes
 */
import { contentsOf } from "../action.js";
import { capitalised, make } from "../dom.js";
import { request } from "../hall/api.js";
import { enterUndoably } from "./shell.js";
import { table } from "./tables.js";

const dialog = document.body.appendChild(make("dialog", { id: "preview", ariaLabel: "What has been read" }));

/**
 * @param {string} heading
 * @param {string[]} lines
 */
const list = (heading, lines) => lines.length > 0 && make("div", {}, make("h3", {}, heading), make("ul", {}, ...lines.map((line) => make("li", {}, line))));

/** @param {Import} read */
function describe({ players, first_players, used, ignored, more_ignored, withdrawn, notes }) {
  const line = (/** @type {Part} */ { part, remark }) => `${capitalised(part)}: ${remark}`;
  const particulars = (/** @type {Person} */ { title, name, federation, fide_id, birth }) =>
    make("span", {}, `${title} ${name} `, make("small", {}, [federation, fide_id, birth].filter(Boolean).join(" · ")));
  return [
    list("Withdrawn", withdrawn),
    list("Please note", notes.map((note) => `${note}.`)),
    table(players > first_players.length ? `The first ${first_players.length}` : "The players",
      [["Name", "name", particulars], ["Rating", "", (person) => person.rating || ""]], first_players),
    list("Ignored", [...ignored.map(line), ...(more_ignored ? [`And ${more_ignored} more`] : [])]),
    list("Used", used.map(line)),
  ];
}

/**
 * Throws if the file cannot be read.
 * @param {Blob | string} file
 * @param {string} route The one that previews it.
 * @param {string} deed What the button says.
 * @param {(file: Blob | string) => Promise<{ logged: string, version: number }>} save
 */
export async function preview(file, route, deed, save) {
  // So that what is saved is what was shown, even if the file changes meanwhile.
  const same = file instanceof Blob ? new Blob([await contentsOf(file)]) : file;
  /** @type {Import} */
  const read = await request("POST", route, same);
  const accept = make("button", { type: "button", className: "primary" }, deed);
  accept.addEventListener("click", () => enterUndoably(accept, () => save(same)));
  const title = make("h2", {}, `${read.players} ${read.players === 1 ? "player" : "players"}, ${read.rated} rated`);
  dialog.replaceChildren(
    make("form", { method: "dialog", className: "title" }, title, make("button", {}, "Cancel")),
    make("p", { className: "outcome", role: "status" }),
    make("div", { className: "read", tabIndex: 0 }, ...describe(read)),
    make("div", { className: "bar" }, accept));
  dialog.showModal();
  return "";
}
