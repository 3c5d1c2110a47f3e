// Which event or Arena a page is about, and keeping it up to date.

/** @typedef {{ id: number, version: number, standings: { rank: number, rating: number }[] }} Followed */
import { request } from "../hall/api.js";

const ASK_EVERY_MS = 1000;
/** The ratings that an Arena's table gives those who have none. */
const UNRATED = 1500;

/** With 0, the page follows whichever is open. */
let pinned = Number(new URLSearchParams(location.search).get("id")) || 0;
let shownVersion = 0;
/** How far the hall's clock is ahead of this device's. */
let skewMs = 0;

export const hallTime = () => Date.now() + skewMs;

/**
 * Keeps the page on one, whatever another arbiter creates or opens.
 * @param {number} id
 * @param {boolean} outlastsReload
 */
export function pin(id, outlastsReload = true) {
  const url = new URL(location.href);
  pinned = id;
  if (!outlastsReload) return;
  if (id) url.searchParams.set("id", String(id));
  else url.searchParams.delete("id");
  history.replaceState(null, "", url);
}

/**
 * A route or a link for the one that the page is about.
 * @param {string} route
 */
export const within = (route) => (pinned ? `${route}${route.includes("?") ? "&" : "?"}id=${pinned}` : route);

/**
 * The same for a change, which the hall refuses if what it touches is no longer as in that version.
 * @param {string} route
 */
export const meant = (route, version = shownVersion) => within(`${route}?version=${version}`);

/**
 * @param {any} value It is changed.
 * @param {any} patch
 */
function patched(value, patch) {
  if (Array.isArray(patch)) return patch[0];
  if (patch === null || typeof patch !== "object") return patch;
  for (const [name, member] of Object.entries(patch)) value[name] = patched(value[name], member);
  return value;
}

/**
 * @template {Followed} T
 * @param {string} kind `event` or `arena`.
 * @param {(event: T | null) => void} show Is called with each new version, or null if there is none.
 * @param {(error: Error | null) => void} report Is called after each look.
 */
export function follow(kind, show, report) {
  /** As the hall patches it, with the standings in the order of the players. @type {T | null | undefined} */
  let held;
  let looking = Promise.resolve();
  const strength = (/** @type {T["standings"][0]} */ row) => (kind === "arena" ? row.rating || UNRATED : 0);

  async function look() {
    try {
      const { version, now_ms } = await request("GET", within(`${kind}/version`));
      skewMs = now_ms - Date.now();
      if (held === undefined || version !== (held?.version ?? null)) {
        held = version && patched(structuredClone(held), (await request("GET", within(`${kind}/patch?since=${held?.version ?? 0}`))).patch);
        shownVersion = held?.version ?? 0;
        show(held ? { ...held, standings: [...held.standings].sort((one, other) => one.rank - other.rank || strength(other) - strength(one)) } : null);
      }
      report(null);
    } catch (error) {
      report(/** @type {Error} */ (error));
    }
  }
  // One at a time, so that an older version cannot arrive after a newer.
  const queue = () => (looking = looking.then(look));
  const poll = () => queue().then(() => setTimeout(poll, ASK_EVERY_MS));
  addEventListener("hall-changed", queue);
  void poll();
}
