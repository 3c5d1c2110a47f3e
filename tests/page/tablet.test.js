// The tablet page, from a plain static host, against the example bytes of docs/bluetooth.md.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { COMMAND, CONTROL, GAME, SERVICE, STATE } from "../../clients/js/lib/bytes.js";
import { DESKTOP, launchBrowser, until, untilShown, untilStatus } from "./harness.js";

const MANUAL = readFileSync("docs/bluetooth.md", "utf8");
const bytes = (hex) => [...Buffer.from(hex.replaceAll(" ", ""), "hex")];
const examples = (name) => [...MANUAL.matchAll(new RegExp(`^# ${name}: (.+)$`, "gm"))].map((match) => bytes(match[1]));
const [RUNNING, FLAGGED, , DRAWN] = examples("State");
const VALUES = { [STATE]: FLAGGED, [CONTROL]: [...Buffer.from("1s+2s")], [GAME]: examples("Game")[0], [COMMAND]: [] };

const host = createServer(async (request, response) => {
  const name = new URL(request.url, "http://host").pathname.replace("/club/", "") || "index.html";
  const type = { js: "text/javascript", css: "text/css", svg: "image/svg+xml" }[name.split(".")[1]] ?? "text/html";
  const file = await Promise.any(["src/pages", "crates/serve/pages", "clients/js"].map((folder) => readFile(`${folder}/${name}`))).catch(() => null);
  response.writeHead(file ? 200 : 404, { "content-type": type }).end(file);
}).listen(0, "127.0.0.1");
await once(host, "listening");
const url = `http://127.0.0.1:${host.address().port}/club/?tablet`;
const browser = await launchBrowser();
after(() => Promise.all([browser.close(), host.close()]));

/** Runs in the page. Chromium's emulation cannot send a notification, and this stand-in can. */
function standIn({ values, STATE, COMMAND }) {
  const view = (uuid) => new DataView(Uint8Array.from(clock.values[uuid]).buffer);
  const reachable = () => clock.inRange || Promise.reject(new Error("out of range"));
  const characteristics = Object.keys(values).map((uuid) => ({
    uuid,
    readValue: async () => (uuid === COMMAND && clock.lostReplies-- > 0 ? Promise.reject(new Error("lost")) : (await reachable()) && view(uuid)),
    startNotifications: reachable,
    writeValueWithResponse: async (write) => {
      clock.written.push([...write]);
      clock.values[COMMAND] = [...write.slice(0, 4), ...clock.reply];
    },
  }));
  const server = { getPrimaryService: async () => ({ getCharacteristics: async () => characteristics }) };
  const gatt = { connect: async () => (await reachable()) && server, disconnect() {} };
  const device = Object.assign(new EventTarget(), { name: "Flagfall Board 1", gatt });
  const clock = (window.fake = { values, inRange: true, written: [], reply: [0], lostReplies: 0, wakeLocks: 0 });
  clock.notify = (state) => {
    clock.values[STATE] = state;
    Object.assign(characteristics[0], { value: view(STATE) }).oncharacteristicvaluechanged();
  };
  clock.leave = () => {
    clock.inRange = false;
    device.dispatchEvent(new Event("gattserverdisconnected"));
  };
  Object.defineProperty(navigator, "bluetooth", { value: { requestDevice: async () => device } });
  Object.defineProperty(navigator, "wakeLock", { value: { request: async () => clock.wakeLocks++ } });
}

async function connected(t) {
  const page = await browser.newPage(DESKTOP);
  t.after(() => page.close());
  await page.addInitScript(standIn, { values: VALUES, STATE, COMMAND });
  await page.goto(url);
  await page.getByRole("button", { name: "Find a clock" }).click();
  await untilShown(page, "0.00", "0.03");
  return page;
}

test("it follows notifications, stays awake, fills the screen, marks stale times and reconnects", async (t) => {
  const page = await connected(t);
  await untilStatus(page, "Black’s flag has fallen. Proposed result: 1-0.");
  assert.equal(await page.evaluate(() => window.fake.wakeLocks), 1);
  await page.getByRole("button", { name: "Full screen" }).click();
  await page.locator("#stage:fullscreen").waitFor();
  await page.evaluate((state) => window.fake.notify(state), RUNNING);
  await untilShown(page, "2.59", "2.59");
  await page.evaluate(() => window.fake.leave());
  await untilStatus(page, "stale");
  await page.evaluate(([uuid, state]) => Object.assign(window.fake, { inRange: true }).values[uuid] = state, [STATE, DRAWN]);
  await untilShown(page, "0.15", "1.00");
});

test("the arbiter's view sends commands for this game, and shows a refusal", async (t) => {
  const page = await connected(t);
  await page.getByRole("button", { name: "Confirm 1-0" }).click();
  await until("the write", () => page.evaluate(() => window.fake.written.length));
  assert.deepEqual((await page.evaluate(() => window.fake.written[0])).slice(4), [0, 2, 0, ...Buffer.from("result 1-0")]);
  await page.evaluate((reply) => (window.fake.reply = reply), [1, ...Buffer.from("the clock is not running")]);
  await page.locator("#arbiter summary").click();
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await page.getByRole("alert").getByText("The clock is not running.").waitFor();
});

test("a request whose reply is lost is sent again under the same id", async (t) => {
  const page = await connected(t);
  await page.evaluate(() => (window.fake.lostReplies = 2));
  await page.getByRole("button", { name: "Confirm 1-0" }).click();
  await page.getByRole("alert").getByText("Done: result 1-0").waitFor();
  const [first, ...repeats] = await page.evaluate(() => window.fake.written);
  assert.deepEqual(repeats, [first, first]);

  await page.evaluate(() => (window.fake.lostReplies = Infinity));
  await page.getByRole("button", { name: "Dismiss" }).click();
  await until("the write", () => page.evaluate(() => window.fake.written.length > 3));
  await page.evaluate(() => (Date.now = ((now) => () => now() + 15_000)(Date.now)));
  await page.getByRole("alert").getByText("check whether that took effect").waitFor();
});

test("without Web Bluetooth it says so and points to the clock's own page", async (t) => {
  const page = await browser.newPage(DESKTOP);
  t.after(() => page.close());
  await page.addInitScript(() => Object.defineProperty(navigator, "bluetooth", { value: undefined }));
  await page.goto(url);
  await page.getByText("the clock’s own page").waitFor();
  assert.ok(await page.getByRole("button", { name: "Find a clock" }).isHidden());
});

test("it finds and reads a clock through Chromium's own Web Bluetooth, emulated", async (t) => {
  const page = await browser.newPage(DESKTOP);
  t.after(() => page.close());
  const [radio, tab] = [await browser.newBrowserCDPSession(), await page.context().newCDPSession(page)];
  const emulate = (name, parameters) => radio.send(`BluetoothEmulation.${name}`, parameters);
  const address = "B8:27:EB:00:C1:0C";
  await emulate("enable", { state: "powered-on", leSupported: true });
  await emulate("simulatePreconnectedPeripheral", { address, name: "Flagfall Board 1", manufacturerData: [], knownServiceUuids: [] });
  const { serviceId } = await emulate("addService", { address, serviceUuid: SERVICE });
  const values = new Map();
  for (const [characteristicUuid, value] of Object.entries(VALUES)) {
    const properties = { read: true, notify: true };
    const { characteristicId } = await emulate("addCharacteristic", { serviceId, characteristicUuid, properties });
    await emulate("addDescriptor", { characteristicId, descriptorUuid: "00002902-0000-1000-8000-00805f9b34fb" });
    values.set(characteristicId, Buffer.from(value).toString("base64"));
  }
  const answer = (name, parameters) => emulate(name, { ...parameters, code: 0 }).catch(() => {});
  radio.on("BluetoothEmulation.gattOperationReceived", (operation) => answer("simulateGATTOperationResponse", operation));
  radio.on("BluetoothEmulation.characteristicOperationReceived", ({ characteristicId, type }) => {
    const data = type === "read" ? values.get(characteristicId) : undefined;
    void answer("simulateCharacteristicOperationResponse", { characteristicId, type, data });
  });
  await tab.send("DeviceAccess.enable");
  // The prompt is announced more than once, and answering it twice crashes Chromium.
  const listed = new Promise((resolve) => tab.on("DeviceAccess.deviceRequestPrompted", (prompt) => prompt.devices[0] && resolve(prompt)));
  void listed.then(({ id, devices }) => tab.send("DeviceAccess.selectPrompt", { id, deviceId: devices[0].id }));
  await page.goto(url);
  await page.getByRole("button", { name: "Find a clock" }).click();
  await untilShown(page, "0.00", "0.03");
  await page.getByRole("heading", { name: "Flagfall Board 1" }).waitFor();
});
