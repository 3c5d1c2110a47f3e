// The log, and the earlier events or Arenas.

import { find, make, write } from "../dom.js";
import { attempt, request } from "../hall/api.js";

const history = find("#history", HTMLDetailsElement);
const log = find("#log", HTMLElement);

let open = { kind: "", id: 0 };

async function draw() {
  const { kind } = open;
  /** @type {[{ changes: { wall_ms: number, who: string, what: string }[] }, { events: { id: number, name: string }[] }]} */
  const [{ changes }, { events }] = await Promise.all([request("GET", `${kind}/changes`), request("GET", `${kind}s`)]);
  log.replaceChildren(...changes.reverse().map(({ wall_ms, who, what }) =>
    make("li", {}, make("small", {}, `${new Date(wall_ms).toLocaleString()} · ${who}`), what)));
  find("#others", HTMLElement).replaceChildren(...events.filter(({ id }) => id !== open.id).map(({ id, name }) => {
    const onclick = () => confirm("Leave this one, and open that? You can come back.")
      && attempt(history, async () => (await request("POST", `${kind}s/${id}/open`)).logged);
    return make("button", { type: "button", onclick }, `Open ${kind} ${id}: ${name}`);
  }));
}

/**
 * @param {string} kind `event` or `arena`.
 * @param {number} [id] The one that is open.
 */
export function showHistory(kind, id = 0) {
  open = { kind, id };
  history.hidden = !id;
  if (history.open) draw().catch(() => write(log, "The log could not be read."));
}

history.addEventListener("toggle", () => showHistory(open.kind, open.id));
