/**
 * @import { Connection, Listener } from "./clock.js"
 * @import { State } from "./state.js"
 */
import { Clock } from "./clock.js";
/** A clock on the network. */
export declare class NetworkClock extends Clock {
    /**
     * @param {string | URL} address Such as `flagfall-board-1.local`, `192.168.1.20:8064` or a URL.
     * @param {{ token?: string }} [options] Commands need the token.
     */
    constructor(address: string | URL, { token }?: {
        token?: string;
    });
}
