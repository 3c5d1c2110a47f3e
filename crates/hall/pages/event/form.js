// A form of settings that two arbiters may have open at once.

/** @typedef {Record<string, unknown>} Values By the names of the fields. */

/** Fields that have not been edited follow the hall, so saving cannot undo what somebody else has saved. */
export class LiveForm {
  /** What the hall had in each field when the editing began. @type {Map<HTMLInputElement, unknown>} */
  #edited = new Map();
  /** @type {{ values: Values, version: number }} */
  #latest = { values: {}, version: 0 };
  /** It stays behind while somebody else has changed a field that is being edited, so that the hall refuses the save. */
  #basedOn = 0;
  #yields = false;

  /** @param {HTMLInputElement[]} fields */
  constructor(fields) {
    this.fields = fields;
    for (const field of fields) {
      field.addEventListener("input", () => {
        this.#yields = false;
        if (!this.#edited.has(field)) this.#edited.set(field, this.#latest.values[field.name]);
      });
    }
  }

  /**
   * @param {Values} values
   * @param {number} version
   */
  show(values, version) {
    this.#latest = { values, version };
    const contested = [...this.#edited].filter(([field, was]) => values[field.name] !== was).map(([field]) => field);
    if (this.#yields) contested.forEach((field) => this.#edited.delete(field));
    if (this.#yields || contested.length === 0) this.#basedOn = version;
    for (const field of this.fields.filter((each) => !this.#edited.has(each))) {
      Object.assign(field, { [field.type === "checkbox" ? "checked" : "value"]: values[field.name] ?? "" });
    }
  }

  /** @returns {Values} */
  values() {
    const value = (/** @type {HTMLInputElement} */ field) => (field.type === "checkbox" ? field.checked : field.type === "number" ? Number(field.value) : field.value);
    return Object.fromEntries(this.fields.map((field) => [field.name, value(field)]));
  }

  forgetEdits() {
    this.#edited.clear();
  }

  /**
   * If it is refused, the fields that somebody else has changed show their values, and the other edits stay.
   * @param {(version: number) => Promise<unknown>} send
   */
  async save(send) {
    try {
      await send(this.#basedOn);
      this.forgetEdits();
    } catch (error) {
      this.#yields = /** @type {{ code?: string }} */ (error).code === "changed";
      this.show(this.#latest.values, this.#latest.version);
      throw error;
    }
  }
}
