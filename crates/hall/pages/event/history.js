// The log, and the hall's other events or Arenas.

/** @typedef {{ id: number, name: string, closed: boolean, running: boolean, last_board: number | null }} Listed */
import { find, make, write } from "../dom.js";
import { attempt, request } from "../hall/api.js";
import { renew } from "../play/renew.js";
import { pin, within } from "./follow.js";

const ASK_EVERY_MS = 5000;
const history = find("#history", HTMLDetailsElement);
const log = find("#log", HTMLElement);
const close = find("#close-event", HTMLButtonElement);

let open = { kind: "", id: 0 };

/**
 * @param {string} kind
 * @returns {Promise<Listed[]>}
 */
const listOf = async (kind) => (await request("GET", `${kind}s`)).events;

/** @param {Listed} listed */
const nameOf = ({ id, name }, kind = open.kind) => name || `${kind === "arena" ? "Arena" : "Event"} ${id}`;

async function drawLog() {
  /** @type {{ changes: { wall_ms: number, who: string, what: string }[] }} */
  const { changes } = open.id ? await request("GET", within(`${open.kind}/changes`)) : { changes: [] };
  log.replaceChildren(...changes.reverse().map(({ wall_ms, who, what }) =>
    make("li", {}, make("small", {}, `${new Date(wall_ms).toLocaleString()} · ${who}`), what)));
}

async function drawOthers() {
  const { kind } = open;
  const others = (await listOf(kind)).filter(({ id }) => id !== open.id);
  const links = others.filter(({ running }) => running).map((each) => make("a", { href: `${kind}?id=${each.id}` }, nameOf(each)));
  renew(find("#sections", HTMLElement), open.id && links.length ? [make("span", {}, "Also running:"), ...links] : []);
  history.hidden = !open.id && others.length === 0;
  renew(find("#others", HTMLElement), others.map(({ id, name }) => {
    const onclick = () => attempt(history, async () => {
      const { logged } = await request("POST", `${kind}s/${id}/open`);
      pin(id);
      return `${logged}.`;
    });
    return make("button", { type: "button", onclick }, `Open ${kind} ${id}: ${name}`);
  }));
}

/**
 * @param {string} kind `event` or `arena`.
 * @param {number} [id] The one that the page is about.
 */
export function showHistory(kind, id = 0) {
  const isAnother = !open.kind || id !== open.id;
  open = { kind, id };
  close.hidden = !id;
  if (isAnother) drawOthers().catch(() => {});
  if (history.open) drawLog().catch(() => write(log, "The log could not be read."));
}

/**
 * Says which boards are spoken for, under the form for a new one.
 * @param {boolean} isNew
 */
export async function showBoardsInUse(isNew) {
  const help = find("#in-use", HTMLElement);
  const lists = isNew ? await Promise.all(["event", "arena"].map(async (kind) => (await listOf(kind)).map((each) => ({ ...each, name: nameOf(each, kind) })))).catch(() => []) : [];
  const running = lists.flat().filter(({ running }) => running);
  const next = Math.max(...running.map(({ last_board }) => last_board ?? 0)) + 1;
  help.hidden = running.length === 0;
  write(help, `Not finished: ${running.map(({ name }) => name).join(", ")}. To play at the same time, make the first board ${next}.`);
}

history.addEventListener("toggle", () => showHistory(open.kind, open.id));
close.addEventListener("click", () => {
  const [{ kind, id }, name] = [open, find("#title", HTMLElement).textContent];
  if (!confirm(`Close “${name}”? Its clocks are no longer followed, and its boards are free. You can open it again.`)) return;
  void attempt(history, async () => {
    await request("POST", `${kind}s/${id}/close`);
    // The page moves on to another, whose button must not come under the finger.
    history.open = false;
    return `“${name}” is closed.`;
  });
});
setInterval(() => open.kind && drawOthers().catch(() => {}), ASK_EVERY_MS);
