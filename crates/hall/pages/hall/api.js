// Requests to the hall, and forms that make them.

/**
 * @typedef {{ id: string, name: string, by: string, relay: string | null, signal: number | null, address: string | null, version: string | null, paired: boolean }} Way
 * @typedef {{ board: number, white: string, black: string, takes_commands: boolean, ways: Way[] }} Seat
 * @typedef {object} Overview The optional fields need the token.
 * @property {boolean} unlocked
 * @property {number} delay_ms
 * @property {boolean} pgn
 * @property {Record<string, string>} [troubles]
 * @property {Seat[]} [boards]
 * @property {Way[]} [spares]
 * @property {string[]} [addresses]
 * @property {string} [wifi]
 */
import { capitalised, find, write } from "../dom.js";

const TOKEN_KEY = "flagfall-hall-token";

export const token = {
  get: () => localStorage.getItem(TOKEN_KEY) ?? "",
  set: (/** @type {string} */ value) => localStorage.setItem(TOKEN_KEY, value.replace(/[^!-~]/g, "")),
};

/**
 * Throws with the hall's reason, and its `code`.
 * @param {string} method
 * @param {string} route
 * @param {object | string} [body]
 * @param {string} [secret]
 */
export async function request(method, route, body, secret = token.get()) {
  const isJson = typeof body === "object" && !(body instanceof Blob);
  const options = { method, headers: { Authorization: `Bearer ${secret}` }, body: isJson ? JSON.stringify(body) : /** @type {BodyInit} */ (body) };
  const response = await fetch(`api/v1/${route}`, options).catch(() => {
    throw new Error("the hall is not answering");
  });
  const reply = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.text());
  if (!response.ok) throw Object.assign(new Error(reply.error, { cause: response.status }), { code: reply.code });
  return reply;
}

/**
 * Throws if that is neither.
 * @param {string} password The hall's password, or its token.
 */
export async function unlockWith(password) {
  token.set((await request("POST", "hall/unlock", { password })).token);
}

/**
 * Does `work`, once at a time, and tells in its dialog how that went. The page then looks afresh.
 * @param {HTMLElement} form
 * @param {() => Promise<string>} work Gives what to say if all goes well.
 */
export async function attempt(form, work) {
  const outcome = find(".outcome", HTMLElement, form.closest("dialog") ?? document);
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  outcome.classList.remove("alarm");
  write(outcome, "Working…");
  try {
    write(outcome, await work());
  } catch (error) {
    outcome.classList.add("alarm");
    write(outcome, `${capitalised(error instanceof Error ? error.message : String(error))}.`);
  }
  form.ariaBusy = null;
  dispatchEvent(new Event("hall-changed"));
}

/**
 * @param {HTMLFormElement} form
 * @param {(fields: Record<string, string>) => Promise<string>} work
 */
export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void attempt(form, () => work(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]))));
  });
}

/** @param {Way} way */
export function describeWay({ by, address, relay, signal }) {
  return [[capitalised(by), address].filter(Boolean).join(" "), signal !== null && `${signal} dBm`, relay && `through ${relay}`].filter(Boolean).join(", ");
}

/** @param {Way[]} ways */
export function describeVersion(ways) {
  const version = ways.find((way) => way.version)?.version;
  return version ? `version ${version}` : "";
}

/** @param {Way} clock */
export async function flash({ id }) {
  await request("POST", "hall/flash", { id });
  return "Its display is flashing for ten seconds.";
}
