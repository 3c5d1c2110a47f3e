// QR codes that lead phones to the hall.

/** @typedef {{ url: string, rows: string[] }} Code */
import { make } from "../dom.js";

const SVG = "http://www.w3.org/2000/svg";
const QUIET_ZONE = 4;

export const BASE = new URLSearchParams({ base: new URL(".", location.href).href });
export const OUT_OF_REACH = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)
  ? "Phones cannot reach this address. Open this page by the hall’s address on the network."
  : "";

/**
 * @param {Code} code
 * @param {string} ariaLabel
 */
export function drawCode({ url, rows }, ariaLabel) {
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  const size = rows.length + 2 * QUIET_ZONE;
  svg.setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`);
  path.setAttribute("d", rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join(""));
  svg.append(path);
  return make("a", { href: url, ariaLabel }, svg);
}
