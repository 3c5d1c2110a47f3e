// A player's own game, on their phone.

/**
 * @typedef {object} Game
 * @property {number} board
 * @property {string} color
 * @property {string} opponent
 * @property {string | null} result
 * @property {"yours" | "against-you" | "disputed" | null} claim
 * @property {number | null} claim_stands_in_ms
 * @property {number | null} may_claim_in_ms
 * @property {boolean} may_check_in
 */
import { capitalised, find, make, write } from "../dom.js";
import { spelled } from "../event/model.js";
import { COLORS, written } from "../feed.js";
import { attempt, request } from "../hall/api.js";

const KEY = "flagfall-player-key";
const ASK_EVERY_MS = 1000;
const view = find("#play", HTMLElement);

/**
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 */
const ask = (method, route, body) => request(method, route, body, localStorage.getItem(KEY) ?? "");
const line = (/** @type {string} */ text, className = "") => make("p", { className }, text);

/**
 * @param {string} text
 * @param {() => Promise<string>} work
 */
const action = (text, work, className = "") => make("button", { type: "button", className, onclick: () => attempt(view, work) }, text);

/**
 * @param {string} deed
 * @param {string} said
 */
const act = (deed, said) => ask("POST", "play", { do: deed }).then(() => said);

/** @param {Game} game */
function choices({ result, claim, claim_stands_in_ms, may_claim_in_ms, may_check_in }) {
  const left = `${Math.ceil((claim_stands_in_ms ?? 0) / 1000)} s`;
  if (result) return [line(spelled(result), "big")];
  if (claim === "disputed") return [line("The claim is disputed. The arbiter will decide.", "alert")];
  if (claim === "yours") return [line(`Your claim stands in ${left}, unless your opponent objects.`)];
  if (claim) return [line(`Your opponent says that you are absent. You have ${left} to object.`, "alert"), action("I object: I am here", () => act("object", ""), "primary")];
  const checkIn = may_check_in ? [action("I am at the board", () => act("check-in", "You are checked in."), "primary")] : [];
  if (may_claim_in_ms === null) return [...checkIn, line("The round has not started.")];
  if (may_claim_in_ms > 0) return [...checkIn, line(`An absence can be claimed in ${written(may_claim_in_ms)}.`)];
  return [...checkIn, action("My opponent is absent", async () => (confirm("Claim the game by forfeit?") ? act("claim", "") : ""))];
}

async function ownGame() {
  /** @type {{ event: string, name: string, round: number, game: Game | null }} */
  const { event, name, round, game } = await ask("GET", "play");
  write(find("#title", HTMLElement), event || "Flagfall");
  if (!game) return [line(name), line(`You have no game in round ${round}.`)];
  return [line(`${name}, round ${round}`), line(`Board ${game.board}, ${capitalised(game.color)}`, "big"), line(`against ${game.opponent}`), ...choices(game)];
}

async function signIn() {
  const code = location.hash.slice(1);
  if (!code) return [line("Scan the card at your board.")];
  const game = await ask("GET", `play/board?${new URLSearchParams({ code })}`);
  return [line(`Board ${game.board}`, "big"), line("Who are you? This phone will speak for that player for the whole event."), ...COLORS.map((color) =>
    action(`${game[color]} (${capitalised(color)})`, async () => {
      localStorage.setItem(KEY, (await ask("POST", "play/sign-in", { code, color })).key);
      return "";
    }))];
}

async function look() {
  const parts = await ownGame().catch((error) => (error.cause === 401 ? signIn() : Promise.reject(error)))
    .catch((error) => [line(`${capitalised(error.message)}.`, "alert")]);
  // What is unchanged stays, so that a button is never replaced under a finger.
  parts.forEach((part, index) => {
    if (!view.children[index]) view.append(part);
    else if (!view.children[index].isEqualNode(part)) view.children[index].replaceWith(part);
  });
  while (view.children.length > parts.length) view.lastChild?.remove();
}

addEventListener("hall-changed", look);
const poll = () => look().then(() => setTimeout(poll, ASK_EVERY_MS));
void poll();
