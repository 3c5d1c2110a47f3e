import { attachArbiter, updateArbiter } from "./arbiter.js";
import { buzz } from "./buzzer.js";
import { find } from "./dom.js";
import { buildFace, drawFace } from "./face.js";
import { attachHands, enableHands } from "./hands.js";
import { Link } from "./link.js";
import { attachSetup, updateSetup } from "./setup.js";
import { showRefusal, showStatus } from "./status.js";

const unlock = find("#unlock", HTMLFormElement);

buildFace();

const link = new Link((frame) => {
  drawFace(frame);
  showStatus(frame);
  buzz(Boolean(frame?.simulated && frame.face.buzzer));
  if (!frame) return;
  enableHands(frame);
  updateSetup(frame);
  updateArbiter(frame);
  unlock.hidden = frame.unlocked;
});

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
attachSetup(send);
attachArbiter(send);

unlock.addEventListener("submit", async (event) => {
  event.preventDefault();
  showRefusal(await link.unlock(find("#token", HTMLInputElement).value));
  unlock.reset();
});
