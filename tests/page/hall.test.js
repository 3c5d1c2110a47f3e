import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { DESKTOP, PHONE, launchBrowser, openPage, shown, startClock, startHall, until } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

async function visitHall(t, device, ...options) {
  const hall = await startHall(...options);
  const page = await browser.newPage(device);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("dialog", (question) => question.accept());
  t.after(async () => {
    await Promise.all([page.close(), hall.stop()]);
    assert.deepEqual(errors, []);
  });
  await page.goto(hall.url);
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  return { hall, page, click };
}

test("twenty simulated boards fit one screen, and are all marked when the hall goes", async (t) => {
  const { hall, page } = await visitHall(t, DESKTOP, "--demo", "20");
  await page.locator(".tile[data-board='7']", { hasText: "Battery low 9%" }).waitFor();
  await until("twenty tiles", async () => (await page.locator(".tile").count()) === 20);
  assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), DESKTOP.viewport.height);
  await hall.stop();
  await until("twenty marks", async () => (await page.locator(".tile.stale").count()) === 20);
});

test("on a phone: unlock, enrol a clock, name its players, command it, and swap in a spare", async (t) => {
  const [clock, spare] = await Promise.all(["Board 4", "<b>Spare</b>"].map((name) => startClock("--name", name, "--control", "3+2")));
  t.after(() => Promise.all([clock.stop(), spare.stop()]));
  const { hall, page, click } = await visitHall(t, PHONE);
  const says = (hasText) => page.locator("dialog[open] .outcome", { hasText }).waitFor();
  const add = async ({ url }) => {
    await page.getByLabel("not found by itself").fill(new URL(url).host);
    await click("Add");
  };
  await click("Unlock");
  assert.equal(await page.locator(":focus").getAttribute("name"), "token");
  for (const token of [clock.token, hall.token]) {
    await page.getByLabel("The hall’s token").fill(token);
    await page.locator("#unlock button").click();
    if (token === clock.token) await says("not this hall’s token");
  }
  await add(clock);
  await click("Enrol");
  await says("Board 4 is at board 4");
  await click("Close");

  const tile = page.locator(".tile[data-board='4']");
  await tile.filter({ hasText: "3:02" }).click();
  await page.getByLabel("White", { exact: true }).fill("<script>alert(1)</script>");
  await click("Save names");
  await says("saved");
  await page.getByLabel("the clock’s token").fill(clock.token);
  await click("Give token");
  await page.getByLabel("Command", { exact: true }).fill("set white 20s");
  await click("Send");
  await says("Done: set white 20s");
  await click("Start");
  await says("Done: start");
  await click("Close");
  await tile.locator(".white.running.short", { hasText: "<script>alert(1)</script>" }).waitFor();
  clock.ctl("set white 0");
  await page.locator(".tile.called", { hasText: "White’s flag: 0-1?" }).waitFor();
  await clock.stop();
  await page.locator(".tile.stale", { hasText: "No signal" }).waitFor();

  await click("Clocks");
  await add(spare);
  await page.locator("#spares form", { hasText: "<b>Spare</b>" }).getByLabel("Board").fill("4");
  await click("Enrol");
  await page.locator(".tile:not(.stale)", { hasText: /<script>.*3:02/ }).waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("with no token to copy: unlock by password, and pair a clock by the digits that it shows", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "flagfall-"));
  writeFileSync(join(folder, "hall.toml"), "password = 'Läufer auf f7'");
  const clock = await startClock("--name", "Board 2", "--control", "5m");
  t.after(() => Promise.all([clock.stop(), rm(folder, { recursive: true })]));
  const { hall, page, click } = await visitHall(t, PHONE, "--config", join(folder, "hall.toml"), "--clock", clock.url);
  const says = (hasText) => page.locator("dialog[open] .outcome", { hasText }).waitFor();
  await click("Unlock");
  await page.getByLabel("token or password").fill("Läufer auf f7");
  await page.locator("#unlock button").click();
  await click("Enrol");
  await says("is at board 2");
  await click("Close");
  await page.locator(".tile[data-board='2']").click();
  await click("Pair over the network");
  await says("Pairing is not open");

  const face = await openPage(browser, clock.url, DESKTOP, []);
  ["down ok", "tap power", "up ok", "tap ok"].forEach(clock.ctl);
  await click("Pair over the network");
  let digits = "";
  await until("the passkey", async () => /^\d{6}$/.test((digits = (await shown(face, "left")) + (await shown(face, "right")))));
  await page.getByLabel("six digits").fill(digits === "000000" ? "000001" : "000000");
  await click("Finish pairing");
  await says("not the clock's digits");
  await page.getByLabel("six digits").fill(digits);
  await click("Finish pairing");
  await says("takes commands now");

  const again = await hall.restart(async () => {});
  t.after(() => again.stop());
  const start = { method: "POST", headers: { Authorization: `Bearer ${again.token}` }, body: "start" };
  await until("the clock to take a command", async () => (await fetch(`${again.url}api/v1/boards/2/command`, start)).ok);
  assert.equal((await clock.state()).phase, "running");
});

test("two clocks that read alike are told apart by a flash, then renamed and renumbered", async (t) => {
  const clocks = await Promise.all([startClock("--control", "5m"), startClock("--control", "5m")]);
  t.after(() => Promise.all(clocks.map((clock) => clock.stop())));
  const { hall, page, click } = await visitHall(t, PHONE, ...clocks.flatMap(({ url }) => ["--clock", url]));
  const says = (hasText) => page.locator("dialog[open] .outcome", { hasText }).waitFor();
  const faces = await Promise.all(clocks.map(({ url }) => openPage(browser, url, DESKTOP, [])));
  await page.goto(`${hall.url}#${hall.token}`);
  await click("Clocks · 2 new");
  const second = page.locator("#spares form", { hasText: new RegExp(`${new URL(clocks[1].url).port} · version \\d`) });
  await second.getByRole("button", { name: "Flash" }).click();
  await until("a flash", async () => /^(8\.?){4}/.test(await shown(faces[1], "left")));
  assert.doesNotMatch(await shown(faces[0], "left"), /8/);
  await second.getByRole("button", { name: "Enrol" }).click();
  await says("is at board 1");
  await click("Close");

  await page.locator(".tile[data-board='1']").click();
  await page.getByLabel("the clock’s token").fill(clocks[1].token);
  await click("Give token");
  await click("Rename");
  await page.locator("#about", { hasText: "Board 1 · version" }).waitFor();
  await page.getByLabel("Board number").fill("12");
  await click("Renumber");
  await page.locator(".tile[data-board='12']").click();
  await click("Start");
  await says("Done: start");
  await click("Flash the clock");
  await says("does not flash during a game");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});
