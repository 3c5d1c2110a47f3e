// The connection to a clock over Web Bluetooth, which mends itself.

/** @import { Frame, Refusal } from "./link.js" */
import { mirror } from "./mirror.js";
import { COMMAND, CONTROL, GAME, SERVICE, STATE, decodeReply, decodeState, encodeRequest } from "./protocol.js";

const REDRAW_MS = 50;
const CHECK_MS = 2000;
const RETRY_MS = 1000;
const STALE_MS = 5000;
const OFFLINE = { error: "the clock is not answering" };
const UNSURE = { error: "the clock did not reply, so check whether that took effect" };
const UNPAIRED = { error: "the clock did not accept that. To pair, hold ok and tap power on it between games, then tap ok" };

/** @param {number} millis */
const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

export class BluetoothLink {
  /** @type {Map<string, BluetoothRemoteGATTCharacteristic>} */
  #characteristics = new Map();
  /** @type {{ value: DataView, at: number } | undefined} */
  #latest;
  #control = "";
  #game = 0;
  /** @type {Promise<unknown>} A browser allows one GATT operation at a time. */
  #queue = Promise.resolve();

  /**
   * @param {BluetoothDevice} device
   * @param {(frame: Frame | null) => void} onFrame Gets null while the clock is out of reach.
   */
  constructor(device, onFrame) {
    device.addEventListener("gattserverdisconnected", () => (this.#latest = undefined));
    setInterval(() => onFrame(this.#frame()), REDRAW_MS);
    void this.#keepConnected(device);
  }

  /**
   * @param {string} command
   * @returns {Promise<Refusal>}
   */
  async command(command) {
    if (!this.#frame()) return OFFLINE;
    // The game that was on the screen when the arbiter acted.
    const [game, [id]] = [this.#game, crypto.getRandomValues(new Uint32Array(1))];
    let written = false;
    const send = async () => {
      for (const write of encodeRequest(id, game, command)) await this.#get(COMMAND).writeValueWithResponse(write);
      written = true;
      const refusal = decodeReply(id, await this.#get(COMMAND).readValue());
      await this.#readAll().catch(() => {});
      return refusal;
    };
    // The clock applies a request once however often it comes, so one whose reply was lost is sent again.
    const sendTwice = () => send().catch((error) => (written ? send() : Promise.reject(error)));
    return this.#inTurn(sendTwice).catch(() => (written || !this.#latest ? UNSURE : UNPAIRED));
  }

  #frame() {
    const age = performance.now() - (this.#latest?.at ?? 0);
    if (!this.#latest || age > STALE_MS) return null;
    return mirror({ ...decodeState(this.#latest.value, age), control: this.#control, game: this.#game });
  }

  /**
   * @template T
   * @param {() => Promise<T>} operation
   */
  #inTurn(operation) {
    const outcome = this.#queue.then(operation);
    this.#queue = outcome.catch(() => {});
    return outcome;
  }

  /** @param {string} uuid */
  #get(uuid) {
    const characteristic = this.#characteristics.get(uuid);
    if (!characteristic) throw new Error(OFFLINE.error);
    return characteristic;
  }

  /** @param {DataView} value */
  #take(value) {
    decodeState(value, 0);
    this.#latest = { value, at: performance.now() };
  }

  async #readAll() {
    this.#control = new TextDecoder().decode(await this.#get(CONTROL).readValue());
    this.#game = (await this.#get(GAME).readValue()).getUint16(2, true);
    this.#take(await this.#get(STATE).readValue());
  }

  /** @param {BluetoothDevice} device */
  async #connect(device) {
    const service = await (await device.gatt?.connect())?.getPrimaryService(SERVICE);
    const characteristics = (await service?.getCharacteristics()) ?? [];
    this.#characteristics = new Map(characteristics.map((each) => [each.uuid, each]));
    const state = this.#get(STATE);
    state.oncharacteristicvaluechanged = () => state.value && this.#take(state.value);
    await state.startNotifications();
    const game = this.#get(GAME);
    game.oncharacteristicvaluechanged = () => {
      const id = game.value?.getUint16(2, true) ?? this.#game;
      if (id === this.#game) return;
      this.#game = id;
      this.#inTurn(() => this.#readAll()).catch(() => {});
    };
    await game.startNotifications();
  }

  /** @param {BluetoothDevice} device */
  async #keepConnected(device) {
    for (;;) {
      try {
        await this.#inTurn(() => this.#connect(device));
        // A clock that restarts leaves the link up and silent, so silence is checked.
        for (; ; await sleep(CHECK_MS)) await this.#inTurn(() => this.#readAll());
      } catch {
        this.#latest = undefined;
        device.gatt?.disconnect();
        await sleep(RETRY_MS);
      }
    }
  }
}
