/**
 * @param {number} game
 * @param {number} [seq]
 */
export declare const commandRoute: (game: number, seq?: number) => string;
/**
 * @param {Response} response
 * @returns {Promise<any>} The body of a success.
 */
export declare function readReply(response: Response): Promise<any>;
/**
 * Repeats a request under one `Idempotency-Key` until it is answered. If that takes too long it withdraws the request
 * instead, and so learns that it has been carried out or never will be.
 * @param {URL | string} url
 * @param {{ method: string, token: string, body?: string | ArrayBuffer }} request
 * @param {{ giveUpMs?: number, mayRepeat?: () => Promise<boolean> }} [options]
 * @returns {Promise<any>} The body of the answer.
 */
export declare function requestOnce(url: URL | string, { method, token, body }: {
    method: string;
    token: string;
    body?: string | ArrayBuffer;
}, { giveUpMs, mayRepeat }?: {
    giveUpMs?: number;
    mayRepeat?: () => Promise<boolean>;
}): Promise<any>;
