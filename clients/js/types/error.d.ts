/** Why a request failed. Unless its `code` is `unsure`, the request has not been carried out and never will be. */
export declare class ClockError extends Error {
    code: string;
    /**
     * @param {string} code For programs to decide on.
     * @param {string} message For people.
     */
    constructor(code: string, message: string);
}
export declare const unreachable: () => ClockError;
export declare const unsure: () => ClockError;
