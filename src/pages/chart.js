// Time per move: White's bars rise from the middle and Black's hang from it.

/** @typedef {{ color: "white" | "black", used_ms: number }} Press */

const HEIGHT = 220;
const MARGIN = { left: 44, top: 10, bottom: 28 };
const WIDEST_BAR = 28;
const SCALES = [1, 2, 4, 6, 10, 20, 30, 60, 120, 240, 360, 600, 900, 1200, 1800, 2400, 3600];

/** @param {number} seconds */
function short(seconds) {
  if (seconds < 60) return `${Number(seconds.toFixed(1))} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {SVGSVGElement} svg
 * @param {Press[]} presses
 */
export function drawChart(svg, presses) {
  const counts = { white: 0, black: 0 };
  const bars = presses.map(({ color, used_ms }) => ({ color, move: ++counts[color], seconds: used_ms / 1000 }));
  const longest = bars.reduce((most, bar) => Math.max(most, bar.seconds), 0);
  const scale = SCALES.find((seconds) => seconds >= longest) ?? Math.ceil(longest / 3600) * 3600;
  const width = svg.getBoundingClientRect().width;
  const moves = Math.max(counts.white, counts.black, 1);
  const pitch = Math.min((width - MARGIN.left - 8) / moves, WIDEST_BAR);
  const half = (HEIGHT - MARGIN.top - MARGIN.bottom) / 2;
  const middle = MARGIN.top + half;

  const grid = [-1, -0.5, 0, 0.5, 1].flatMap((share) => [
    shape("line", { x1: MARGIN.left, x2: width, y1: middle + share * half, y2: middle + share * half }),
    shape("text", { x: MARGIN.left - 6, y: middle + share * half + 4, "text-anchor": "end" }, share ? short(Math.abs(share) * scale) : "0"),
  ]);
  const every = [1, 2, 5, 10, 20, 50, 100, 500].find((step) => step * pitch >= 26) ?? 2000;
  const numbers = Array.from({ length: Math.floor(moves / every) }, (_, index) => (index + 1) * every).map((move) =>
    shape("text", { x: MARGIN.left + (move - 0.5) * pitch, y: HEIGHT - 8, "text-anchor": "middle" }, String(move)));
  const columns = bars.map(({ color, move, seconds }) => {
    const height = Math.max((seconds / scale) * half, 1);
    const y = color === "white" ? middle - height : middle;
    const title = shape("title", {}, `Move ${move}, ${color}: ${short(seconds)}`);
    return shape("rect", { class: color, x: MARGIN.left + (move - 0.9) * pitch, y, width: pitch * 0.8, height }, title);
  });
  svg.setAttribute("height", String(HEIGHT));
  svg.ariaLabel = `Time per move over ${moves} moves. The longest took ${short(longest)}.`;
  svg.replaceChildren(...grid, ...numbers, ...columns);
}
