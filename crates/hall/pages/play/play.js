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
import { capitalised, find, write } from "../dom.js";
import { spelled } from "../event/model.js";
import { COLORS, written } from "../feed.js";
import { request } from "../hall/api.js";
import { action, keepShowing, line } from "./screen.js";

const KEY = "flagfall-player-key";

/**
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 */
const ask = (method, route, body) => request(method, route, body, localStorage.getItem(KEY) ?? "");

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

keepShowing(ownGame, signIn);
