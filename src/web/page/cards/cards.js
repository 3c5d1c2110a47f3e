// A card with a QR code for each board.

import { capitalised, find, make, write } from "../dom.js";
import { request } from "../hall/api.js";

const SVG = "http://www.w3.org/2000/svg";
const QUIET_ZONE = 4;
const warning = find(".warning", HTMLElement);

/** @param {{ board: number, url: string, rows: string[] }} card */
function draw({ board, url, rows }) {
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  const size = rows.length + 2 * QUIET_ZONE;
  svg.setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`);
  path.setAttribute("d", rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join(""));
  svg.append(path);
  const link = make("a", { href: url, ariaLabel: `Board ${board}` }, svg);
  return make("figure", {}, make("b", {}, `Board ${board}`), link, make("figcaption", {}, "Scan before the game to check in, or to claim or dispute a forfeit."));
}

if (["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) {
  write(warning, "Phones cannot reach this address. Open this page by the hall’s address on the network, and print from there.");
}
find("#print", HTMLElement).addEventListener("click", () => print());
try {
  const { cards } = await request("GET", `event/cards?${new URLSearchParams({ base: new URL(".", location.href).href })}`);
  find("#cards", HTMLElement).replaceChildren(...cards.map(draw));
} catch (error) {
  write(warning, `${capitalised(/** @type {Error} */ (error).message)}.`);
}
