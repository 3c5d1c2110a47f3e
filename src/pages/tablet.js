// The page as a tablet beside the board: it finds a clock over Bluetooth and keeps the screen on.

/** @import { Frame, Refusal } from "./link.js" */
import { BluetoothLink } from "./bluetooth.js";
import { find, write } from "./dom.js";
import { NAME_PREFIX, SERVICE } from "./protocol.js";

/** A browser lets the lock go whenever the page is hidden. */
function keepAwake() {
  const request = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", request);
  void request();
}

/**
 * @param {(frame: Frame | null) => void} onFrame
 * @returns {{ command: (command: string) => Promise<Refusal> }}
 */
export function startTablet(onFrame) {
  /** @type {BluetoothLink | undefined} */
  let link;
  document.body.classList.add("tablet");
  write(find("#status", HTMLElement), "");
  find("#no-bluetooth", HTMLElement).hidden = Boolean(navigator.bluetooth);
  const finder = find("#finder", HTMLElement);
  finder.hidden = !navigator.bluetooth;
  find("button", HTMLButtonElement, finder).addEventListener("click", async () => {
    try {
      const device = await navigator.bluetooth.requestDevice({ filters: [{ namePrefix: NAME_PREFIX }], optionalServices: [SERVICE] });
      write(find("h1 span", HTMLElement), device.name ?? "Flagfall");
      finder.hidden = true;
      link = new BluetoothLink(device, onFrame);
      keepAwake();
    } catch (error) {
      write(find("#status", HTMLElement), `No clock was chosen: ${error instanceof Error ? error.message : error}`);
    }
  });
  return { command: async (command) => (link ? link.command(command) : { error: "find a clock first" }) };
}
