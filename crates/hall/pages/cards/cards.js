// A card with a QR code for each board.

import { capitalised, find, make, write } from "../dom.js";
import { within } from "../event/follow.js";
import { request } from "../hall/api.js";
import { BASE, OUT_OF_REACH, drawCode } from "./code.js";

const warning = find(".warning", HTMLElement);

/** @param {{ board: number, url: string, rows: string[] }} card */
function draw(card) {
  const title = `Board ${card.board}`;
  return make("figure", {}, make("b", {}, title), drawCode(card, title), make("figcaption", {}, "Scan before the game to check in, or to claim or dispute a forfeit."));
}

write(warning, OUT_OF_REACH);
find("#print", HTMLElement).addEventListener("click", () => print());
try {
  const { cards } = await request("GET", within(`event/cards?${BASE}`));
  find("#cards", HTMLElement).replaceChildren(...cards.map(draw));
} catch (error) {
  const { message, code } = /** @type {Error & { code?: string }} */ (error);
  write(warning, code === "unauthorized" ? "Unlock the hall in this browser first, on its front page." : `${capitalised(message)}.`);
}
