/** @import { Frame } from "./link.js" */
import { attachArbiter, updateArbiter } from "./arbiter.js";
import { buzz } from "./buzzer.js";
import { find } from "./dom.js";
import { buildFace, drawFace } from "./face.js";
import { attachHands, enableHands } from "./hands.js";
import { Link } from "./link.js";
import { attachRecord, updateRecord } from "./record.js";
import { attachSetup, updateSetup } from "./setup.js";
import { showRefusal, showStatus } from "./status.js";
import { startTablet } from "./tablet.js";

const unlock = find("#unlock", HTMLFormElement);
const isTablet = new URLSearchParams(location.search).has("tablet");

/** @param {Frame | null} frame */
function show(frame) {
  drawFace(frame);
  showStatus(frame);
  buzz(Boolean(frame?.simulated && frame.face.buzzer));
  if (!frame) return;
  document.body.classList.add("connected");
  enableHands(frame);
  updateSetup(frame);
  updateArbiter(frame);
  updateRecord(frame);
  unlock.hidden = frame.unlocked;
}

buildFace();
const link = isTablet ? startTablet(show) : new Link(show);

/**
 * @param {string} command
 * @returns {Promise<boolean>} Whether the clock agreed.
 */
async function send(command) {
  const refusal = await link.command(command);
  showRefusal(refusal);
  return !refusal;
}

attachHands(send);
attachSetup((command) => link.command(command), !isTablet);
attachArbiter(send);
if (link instanceof Link) {
  attachRecord(async (script) => {
    const refusal = await link.load(script);
    showRefusal(refusal);
    return refusal;
  });
}

unlock.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (link instanceof Link) showRefusal(await link.unlock(find("#token", HTMLInputElement).value));
  unlock.reset();
});

const fullScreen = find("#full-screen", HTMLButtonElement);
fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.addEventListener("click", () => find("#stage", HTMLElement).requestFullscreen());
