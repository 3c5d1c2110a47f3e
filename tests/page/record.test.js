import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { DESKTOP, PHONE, launchBrowser, until, untilShown, untilStatus, visit } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const SCRIPT = "0 control 5m\n0 start\n10 press white\n30 press black\n35 press white\n36 show\n";

async function openRecord(t, device) {
  const { clock, page } = await visit(t, browser, device);
  await page.getByText("Record presses").click();
  const load = (text) => page.locator("#record input").setInputFiles({ name: "game.txt", mimeType: "text/plain", buffer: Buffer.from(text) });
  return { clock, page, load };
}

test("a loaded game is charted, and the record follows the clock", async (t) => {
  const { clock, page, load } = await openRecord(t, PHONE);
  await load("0 <b>start</b>");
  await page.locator("#notice", { hasText: 'Line 1: unknown command "<b>start</b>"' }).waitFor();
  await load(SCRIPT);
  await untilShown(page, "4.45", "4.39");
  await until("three bars", async () => (await page.locator("#times rect").count()) === 3);
  const bars = await page.$$eval("#times rect", (all) => all.map((bar) => [bar.textContent, bar.height.baseVal.value]));
  assert.deepEqual(bars, [["Move 1, white: 10 s", 45.5], ["Move 1, black: 20 s", 91], ["Move 2, white: 5 s", 22.75]]);

  clock.ctl("illegal black");
  await page.locator("#entries tbody tr:first-child", { hasText: /illegal blackhttp 127.0.0.15:45.0004:39.000/ }).waitFor();
  clock.ctl("add white -8.385345495s");
  await page.getByRole("cell", { name: "add white -8.4s" }).waitFor();
  for (const name of ["White", "Black"]) assert.ok(await page.getByRole("columnheader", { name }).isVisible());
  assert.match(await page.getByRole("link", { name: "CSV" }).getAttribute("download"), /^game-\d{4}-\d\d-\d\d-\d{6}\.csv$/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("an earlier game is picked from the list, saved as a script and loaded on a spare", async (t) => {
  const { clock, page, load } = await openRecord(t, DESKTOP);
  await load(SCRIPT);
  await untilStatus(page, "Paused");
  ["reset", "control 1m"].forEach(clock.ctl);
  await page.locator("#game option", { hasText: "5m · abandoned" }).waitFor({ state: "attached" });
  await page.getByLabel("Game", { exact: false }).and(page.locator("select")).selectOption("2");
  await page.locator("#record a[download^='game-20'][download$='-2.script.txt']").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Script" }).click()]);

  const spare = await openRecord(t, DESKTOP);
  await spare.load(readFileSync(await download.path(), "utf8"));
  await untilShown(spare.page, "4.45", "4.39");
});
