export type SocketListener = {
    /**
     * The connection is taken for lost after this long with no sign of life.
     */
    silenceMs: number;
    opened?: () => void;
    heard: (message: any) => void;
    lost: () => void;
};
/**
 * @typedef {object} SocketListener
 * @property {number} silenceMs The connection is taken for lost after this long with no sign of life.
 * @property {() => void} [opened]
 * @property {(message: any) => void} heard
 * @property {() => void} lost
 */
/** A WebSocket for JSON, which connects again whenever it is lost. */
export declare class ReconnectingSocket {
    #private;
    /**
     * @param {URL} url With `http` or `https`.
     * @param {SocketListener} listener
     */
    constructor(url: URL, listener: SocketListener);
    get isOpen(): boolean;
    /**
     * Nothing is kept for later.
     * @param {string} text
     */
    send(text: string): void;
    /** Counts the silence afresh. */
    noteAlive(): void;
    close(): void;
}
