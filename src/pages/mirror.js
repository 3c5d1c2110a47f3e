// Works out the segments from the times, as Bluetooth carries only those.

/**
 * @import { Player, Side, State } from "./lib/state.js"
 * @import { Frame } from "./link.js"
 */
import { shownMs } from "./lib/state.js";

const GLYPHS = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
const [DASH, POINT] = [0x40, 0x80];
const HOURS_FROM_SECONDS = 20 * 60;

/** @param {Player} player */
function written(player) {
  const seconds = Math.min(Math.abs(Math.ceil(shownMs(player) / 1000)), 359_999);
  const [count, separator] = seconds >= HOURS_FROM_SECONDS ? [Math.floor(seconds / 60), ":"] : [seconds, "."];
  return `${Math.floor(count / 60)}${separator}${String(count % 60).padStart(2, "0")}`;
}

/**
 * @param {State} state
 * @returns {Frame}
 */
export function mirror(state) {
  /** @param {Side} side */
  const half = (side) => {
    const color = side === state.white_side ? "white" : "black";
    const text = state.phase === "setup" ? "" : written(state[color]);
    const marks = {
      to_move: state.turn === color && ["ready", "running", "paused"].includes(state.phase),
      flag_first: state.first_flag === color,
      passed_first: state[color].over_ms > 0,
    };
    const digits = [...text.replace(/\D/, "").padStart(4)].map((digit, place) => ({
      segments: (GLYPHS[parseInt(digit)] ?? (!text || (place === 0 && (marks.flag_first || marks.passed_first)) ? DASH : 0))
        | ((place === 1 && text.includes(".")) || (place === 3 && marks.to_move) ? POINT : 0),
      colon: place === 1 && text.includes(":"),
    }));
    return { text, digits, marks };
  };
  const [left, right] = [half("left"), half("right")];
  return {
    state: { ...state, display: { left: left.text, right: right.text } },
    face: { windows: { left, right }, buzzer: false },
    prompt: null,
    lever_down: left.marks.to_move ? "right" : "left",
    simulated: false,
    unlocked: true,
  };
}
