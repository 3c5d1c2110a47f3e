import { Clock } from "./clock.js";
/** A clock in Bluetooth range, in a browser that has Web Bluetooth. */
export declare class BluetoothClock extends Clock {
    /** Such as `Flagfall Board 1`. */
    name: string;
    /** Has the browser ask which clock. Call it from a tap or a click. */
    static choose(): Promise<BluetoothClock>;
    /** @param {EventTarget & { name?: string }} device A `BluetoothDevice`. */
    constructor(device: EventTarget & {
        name?: string;
    });
}
