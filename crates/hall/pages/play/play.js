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
 * @property {string | null} claim_obstacle
 * @typedef {{ id: number, version: number, event: string, board: number } & Record<string, any>} Seated
 */
import { capitalised, find, write } from "../dom.js";
import { spelled } from "../event/model.js";
import { COLORS, written } from "../feed.js";
import { request } from "../hall/api.js";
import { action, keepShowing, line, ownKey } from "./screen.js";

const key = ownKey("flagfall-player-key");

/** The event that this phone has chosen, if there are several. */
let chosen = 0;
/** What is on the screen, for an action to name. */
let shown = { id: 0, version: 0 };
/** Who sat at the card's board when it was scanned. @type {Promise<Seated | null>} */
let scanned;

/**
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 */
const ask = (method, route, body) => request(method, route, body, key);

const meant = (/** @type {string} */ route) => `${route}?id=${shown.id}&version=${shown.version}`;
const askSeated = () => ask("GET", `play/board?${new URLSearchParams({ code: location.hash.slice(1) })}`);
const scan = () => (scanned = location.hash ? askSeated().catch(() => null) : Promise.resolve(null));

/**
 * @param {string} deed
 * @param {string} said
 */
const act = (deed, said) => ask("POST", meant("play"), { do: deed }).then(() => said);

/** @param {Game} game */
function choices({ result, claim, claim_stands_in_ms, may_claim_in_ms, may_check_in, claim_obstacle }) {
  const left = `${Math.ceil((claim_stands_in_ms ?? 0) / 1000)} s`;
  if (result) return [line(spelled(result), "big")];
  if (claim === "disputed") return [line("The claim is disputed. The arbiter will decide.", "alert")];
  if (claim === "yours" && claim_obstacle) return [line(`Your claim is on hold: ${claim_obstacle}.`)];
  if (claim === "yours") return [line(`Your claim stands in ${left}, unless your opponent objects.`)];
  if (claim) return [line(`Your opponent says that you are absent. You have ${left} to object.`, "alert"), action("I object: I am here", () => act("object", ""), "primary")];
  const checkIn = may_check_in ? [action("I am at the board", () => act("check-in", "You are checked in."), "primary")] : [];
  if (may_claim_in_ms === null) return [...checkIn, line("The round has not started.")];
  if (may_claim_in_ms > 0) return [...checkIn, line(`An absence can be claimed in ${written(may_claim_in_ms)}.`)];
  if (claim_obstacle) return [...checkIn, line(`No absence can be claimed now: ${claim_obstacle}.`, "help")];
  return [...checkIn, action("My opponent is absent", async () => (confirm("Claim the game by forfeit?") ? act("claim", "") : ""))];
}

async function ownGame() {
  /** @type {{ id: number, version: number, event: string, name: string, round: number, game: Game | null }} */
  const own = await ask("GET", chosen ? `play?id=${chosen}` : "play").catch((error) => (chosen && error.code === "not-found" ? ask("GET", "play") : Promise.reject(error)));
  const [{ event, name, round, game }, card] = [own, await scanned];
  shown = own;
  write(find("#title", HTMLElement), event || "Flagfall");
  const choose = async () => {
    chosen = card?.id ?? 0;
    return "";
  };
  const elsewhere = card && card.id !== own.id ? [action(`I am playing in ${card.event || "the other event"}, at board ${card.board}`, choose)] : [];
  if (!game) return [line(name), line(`You have no game in round ${round}.`), ...elsewhere];
  return [line(`${name}, round ${round}`), line(`Board ${game.board}, ${capitalised(game.color)}`, "big"), line(`against ${game.opponent}`), ...choices(game), ...elsewhere];
}

async function signIn() {
  if (!location.hash) return [line("Scan the card at your board.")];
  /** @type {Seated} */
  const game = await askSeated();
  shown = game;
  write(find("#title", HTMLElement), game.event || "Flagfall");
  return [line(`Board ${game.board}`, "big"), line("Who are you? This phone will speak for that player for the whole event."), ...COLORS.map((color) =>
    action(`${game[color]} (${capitalised(color)})`, async () => {
      const { id } = shown;
      await ask("POST", meant("play/sign-in"), { code: location.hash.slice(1), color, key });
      chosen = id;
      void scan();
      return "";
    }))];
}

void scan();
addEventListener("hashchange", scan);
keepShowing(ownGame, signIn);
