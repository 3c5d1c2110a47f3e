// HTTP requests that are carried out exactly once, however the network behaves.

import { sleep } from "./clock.js";
import { ClockError, unsure } from "./error.js";

/** A stalled link is soon tried afresh, and a slow one gets longer each time. */
const PATIENCE_MS = { first: 3000, most: 12_000, upload: 60_000 };
const PAUSE_MS = 400;
/** A command that took effect any later than this would surprise whoever gave it. */
const WITHDRAW_AFTER_MS = 15_000;
const LONG_BODY = 64 * 1024;
/** These come before the server has looked at the request's key, so they say nothing of an earlier try. */
const [UNAUTHORIZED, TOO_SLOW, TOO_FAST, BUSY] = [401, 408, 429, 503];

/**
 * @param {number} game
 * @param {number} [seq]
 */
export const commandRoute = (game, seq) => `command?game=${game}${seq === undefined ? "" : `&seq=${seq}`}`;

/**
 * @param {Response} response
 * @returns {Promise<any>} The body of a success.
 */
export async function readReply(response) {
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const body = await (isJson ? response.json() : response.blob());
  if (response.ok) return body;
  throw new ClockError(body.code ?? (body.error ? "refused" : "not-a-clock"), body.error ?? `the reply was ${response.status}`);
}

/**
 * Repeats a request under one `Idempotency-Key` until it is answered. If that takes too long it withdraws the request
 * instead, and so learns that it has been carried out or never will be.
 * @param {URL | string} url
 * @param {{ method: string, token: string, body?: string | ArrayBuffer }} request
 * @param {{ giveUpMs?: number, mayRepeat?: () => Promise<boolean> }} [options]
 * @returns {Promise<any>} The body of the answer.
 */
export async function requestOnce(url, { method, token, body }, { giveUpMs = Infinity, mayRepeat = async () => true } = {}) {
  const key = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
  const headers = new Headers({ "Authorization": `Bearer ${token}`, "Idempotency-Key": key });
  // Unlike `performance.now()`, it runs on while a phone sleeps.
  const began = Date.now();
  const isUpload = body instanceof ArrayBuffer && body.byteLength > LONG_BODY;
  let patience = isUpload ? PATIENCE_MS.upload : PATIENCE_MS.first;
  for (let isRepeat = false; Date.now() - began < giveUpMs; isRepeat = true, await sleep(PAUSE_MS)) {
    /** @type {Response | undefined} */
    let response;
    try {
      if (isRepeat && !(await mayRepeat())) break;
      const passed = Date.now() - began;
      if (passed >= WITHDRAW_AFTER_MS) headers.set("Idempotency-Withdraw", "true");
      const left = (passed < WITHDRAW_AFTER_MS && !isUpload ? WITHDRAW_AFTER_MS : giveUpMs) - passed;
      response = await fetch(url, { method, headers, body, signal: AbortSignal.timeout(Math.max(Math.min(patience, left), 0)) });
      return await readReply(response);
    } catch (error) {
      if (response && error instanceof ClockError) {
        const isFromProxy = response.status >= 500 && error.code === "not-a-clock";
        if (isRepeat && response.status === UNAUTHORIZED) break;
        if (!isFromProxy && response.status !== BUSY && !(isRepeat && [TOO_SLOW, TOO_FAST].includes(response.status))) throw error;
      } else if (Object(error).name === "TimeoutError" && patience < PATIENCE_MS.most) {
        patience *= 2;
      }
    }
  }
  throw unsure();
}
