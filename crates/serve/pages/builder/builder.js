// Turns the form into an overlay's address, and shows that overlay live.

/** @import { Row } from "../feed.js" */
import { find, write } from "../dom.js";

const form = find("form", HTMLFormElement);
const frame = find("iframe", HTMLIFrameElement);
const address = find("#address", HTMLInputElement);
const accent = find("[name=accent]", HTMLInputElement);
const copy = find("#copy", HTMLButtonElement);

function update() {
  const url = new URL("overlay", location.href);
  for (const [name, value] of new FormData(form)) {
    const isThemes = name === "accent" && value === accent.defaultValue;
    if (value && !isThemes) url.searchParams.set(name, name === "accent" ? String(value).slice(1) : String(value));
  }
  const has = (/** @type {string} */ name) => url.searchParams.has(name);
  const size = Number(url.searchParams.get("size") ?? 32);
  const [across, down] = has("side") ? [1, 1] : has("layout") ? [1, 2] : [2, 1];
  const [width, height] = [across * (has("names") ? 9.5 : 15), down * 2.15 + 0.85].map((ems) => Math.ceil(ems * size));
  write(find("#dimensions", HTMLElement), `${width} wide and ${height} high`);
  Object.assign(frame, { width, height });
  frame.style.zoom = String(Math.min(1, (find("#preview", HTMLElement).clientWidth - 16) / width));
  if (address.value === url.href) return;
  address.value = url.href;
  // Not `src`, which would add to the browser's history with every key.
  frame.contentWindow?.location.replace(url.href);
  write(copy, "Copy");
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("resize", update);
copy.addEventListener("click", () => {
  address.select();
  // The newer clipboard API needs https, which a clock in a hall does not have.
  write(copy, document.execCommand("copy") ? "Copied" : "Copy by hand");
});

update();
/** @type {Row[]} */
const rows = await fetch("api/v1/boards").then((response) => response.json());
const wanted = new URLSearchParams(location.search).get("board");
const choices = new Map(rows.map(({ board, white, black }) => [String(board), white || black ? `${board} · ${white} – ${black}` : String(board)]));
// A board that the delay still holds back is not among the rows.
if (wanted && !choices.has(wanted)) choices.set(wanted, wanted);
const boards = find("[name=board]", HTMLSelectElement);
if (choices.size) boards.replaceChildren(...[...choices].map(([number, title]) => new Option(title, number, false, number === wanted)));
update();
