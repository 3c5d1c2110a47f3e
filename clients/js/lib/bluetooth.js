import { NAME_PREFIX, SERVICE } from "./bytes.js";
import { Clock } from "./clock.js";
import { ClockError } from "./error.js";
import { GattConnection } from "./gatt.js";

/** A clock in Bluetooth range, in a browser that has Web Bluetooth. */
export class BluetoothClock extends Clock {
  /** Has the browser ask which clock. Call it from a tap or a click. */
  static async choose() {
    if (!globalThis.navigator?.bluetooth) throw new ClockError("no-bluetooth", "this browser has no Web Bluetooth");
    return new BluetoothClock(await navigator.bluetooth.requestDevice({ filters: [{ namePrefix: NAME_PREFIX }], optionalServices: [SERVICE] }));
  }

  /** @param {EventTarget & { name?: string }} device A `BluetoothDevice`. */
  constructor(device) {
    super((listener) => new GattConnection(/** @type {BluetoothDevice} */ (device), listener));
    /** Such as `Flagfall Board 1`. */
    this.name = device.name ?? NAME_PREFIX.trim();
  }
}
