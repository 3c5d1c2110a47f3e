/** Why a request failed. Unless its `code` is `unsure`, the request has not been carried out and never will be. */
export class ClockError extends Error {
  /**
   * @param {string} code For programs to decide on.
   * @param {string} message For people.
   */
  constructor(code, message) {
    super(message);
    this.name = "ClockError";
    this.code = code;
  }
}

export const unreachable = () => new ClockError("unreachable", "the clock is not answering");

export const unsure = () => new ClockError("unsure", "no answer came, so check whether that took effect");
