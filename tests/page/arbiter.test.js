import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { DESKTOP, PHONE, launchBrowser, until, untilShown, untilStatus, visit } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

async function arbitrate(t, device, control) {
  const { clock, page } = await visit(t, browser, device, "--control", control);
  await page.locator("#arbiter summary").click();
  const click = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  const [white, black] = ["white", "black"].map((color) => page.locator(`#arbiter [data-color=${color}]`));
  return { clock, page, click, white, black };
}

test("on a phone: take a press back, give the penalty, correct a time and a count", async (t) => {
  const { clock, page, click, white, black } = await arbitrate(t, PHONE, "40/5m, 5m");
  await click("Start");
  await untilStatus(page, /^White to move/);
  clock.ctl("press white");
  await click("Take back the last press");
  await untilStatus(page, "Paused, with White to move. The lever is the wrong way round.");
  await click("Illegal move", white);
  await white.getByText("illegal moves: 1").waitFor();

  await white.getByLabel("Minutes").fill("4");
  await white.getByLabel("Seconds").fill("30");
  await click("Set time", white);
  await untilShown(page, "4.30", "6.00");
  await black.getByLabel("Moves").fill("40");
  await click("Set count", black);
  await click("−1 min", white);
  await untilShown(page, "3.30", "11.00");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("a wrong control is fixed in the game, and a result entered, changed and withdrawn", async (t) => {
  const { clock, page, click } = await arbitrate(t, DESKTOP, "5m");
  ["start", "press white", "pause"].forEach(clock.ctl);
  const before = (await clock.state()).white.remaining_ms;
  await page.getByLabel("Time control").fill("5 min + 3 sec");
  await page.keyboard.press("Enter");
  await click("Fix this game");
  await until("the new control", async () => (await clock.state()).control === "5m+3s");
  assert.equal((await clock.state()).white.remaining_ms, before + 6000);

  for (const [name, result] of [["Draw", "1/2"], ["Both absent", "-/-"]]) {
    await page.getByRole("button", { name }).click();
    await untilStatus(page, `The game is over: ${result}.`);
  }
  await click("Reopen the game");
  await untilStatus(page, "Paused");
});

test("the default time proposes a forfeit, which can be dismissed or confirmed", async (t) => {
  const { clock, page, click, black } = await arbitrate(t, DESKTOP, "90+30");
  await page.getByLabel("Default time").fill("0");
  await page.keyboard.press("Enter");
  await click("Arrived", black);
  await click("Start");
  await untilStatus(page, "The default time has passed. Proposed result: -/+.");
  await click("Dismiss");
  await untilStatus(page, /^White to move/);
  await page.getByLabel("Default time").fill("");
  await page.keyboard.press("Enter");
  await until("no default time", async () => (await clock.state()).default_time_ms === null);
  await page.getByLabel("First move").fill("0");
  await page.keyboard.press("Enter");
  await click("Confirm -/+");
  await untilStatus(page, "The game is over: -/+.");
});

test("fixing a game shows both times first, and a double tap does nothing more", async (t) => {
  const { clock, page } = await arbitrate(t, PHONE, "15m");
  ["start", "pause", "set white 14m30s"].forEach(clock.ctl);
  await page.getByLabel("Time control").fill("90+30");
  const doubleTap = async (name) => {
    const control = page.getByRole("button", { name, exact: true });
    await control.tap({ trial: true });
    await control.dblclick();
  };
  await doubleTap("Fix this game…");
  await page.getByText("White’s time was set by hand, and it stands").waitFor();
  assert.deepEqual(await page.locator("#new-times tbody td").allTextContents(), ["14:30", "14:30", "15:00", "1:30:30"]);
  const [{ seq }, scrolled] = [await clock.state(), await page.evaluate(() => scrollY)];
  await doubleTap("Fix this game");
  await page.getByRole("alert").getByText("White has 14:30 and Black 1:30:30").waitFor();
  assert.deepEqual([(await clock.state()).seq, await page.evaluate(() => scrollY)], [seq + 1, scrolled]);
});

test("a typed time waits to be set or discarded, a preset says that it is not set, and reset asks first", async (t) => {
  const { clock, page, click, white } = await arbitrate(t, DESKTOP, "5m");
  ["start", "pause"].forEach(clock.ctl);
  await white.getByLabel("Minutes").fill("17");
  await click("15+10");
  await page.getByText("Not set yet. The clock has 5m.").waitFor();
  await page.evaluate(() => (Date.now = ((now) => () => now() + 3_600_000)(Date.now)));
  clock.ctl("set white 2m");
  await untilShown(page, "2.00", "5.00");
  assert.equal(await white.getByLabel("Minutes").inputValue(), "17");
  await click("Discard what is typed", white);
  await until("the clock's own time", async () => (await white.getByLabel("Minutes").inputValue()) === "2");
  await click("Reset…");
  await click("Abandon this game");
  await untilShown(page, "5.00", "5.00");
});

test("a proposal can be confirmed from the end of the page and in full screen, and moves no button", async (t) => {
  const { clock, page, click, white } = await arbitrate(t, PHONE, "5m");
  clock.ctl("start");
  await untilStatus(page, /^White to move/);
  await white.scrollIntoViewIfNeeded();
  const places = () => page.$$eval("#arbiter button", (all) => all.map((each) => [each.offsetLeft, each.offsetTop].join()));
  const before = await places();
  ["illegal white", "illegal white"].forEach(clock.ctl);
  await white.getByText("illegal moves: 2").waitFor();
  assert.deepEqual(await places(), before);
  const isInSight = () => page.$eval("#proposal button", (button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === button;
  });
  await page.evaluate(() => scrollTo(0, 1e6));
  assert.ok(await isInSight());
  await click("Full screen");
  await page.locator("#stage:fullscreen").waitFor();
  await click("Confirm 0-1");
  await untilStatus(page, "The game is over: 0-1.");
  assert.ok(await page.$eval(".marks", (marks) => parseFloat(getComputedStyle(marks).fontSize)) >= 12);
});

test("the keys set a manual option, with the page saying what is asked", async (t) => {
  const { page } = await visit(t, browser, DESKTOP, "--control", "5m");
  for (const key of "p++") await page.keyboard.press(key);
  await untilStatus(page, "Option 03: manual one period");
  for (const key of "ooo+++ooo") await page.keyboard.press(key);
  await untilStatus(page, "Manual one period: right time");
  for (const key of "oo-s") await page.keyboard.press(key);
  await untilShown(page, "3.00", "9.00");
});

test("a key that is held as the page closes does not become a long hold", async (t) => {
  const { clock, page } = await visit(t, browser, DESKTOP, "--control", "5m");
  clock.ctl("start");
  await page.keyboard.down("+");
  await until("the move counts", async () => (await clock.state()).display.right === "0");
  const { seq } = await clock.state();
  await page.close();
  await until("the key to come up", async () => (await clock.state()).seq > seq);
  assert.equal((await clock.state()).display.right, "5.00");
});

test("the label prints on one page", async () => {
  const page = await browser.newPage();
  await page.goto(pathToFileURL("docs/label.html").href);
  for (const format of ["A4", "Letter"]) {
    assert.equal((await page.pdf({ format })).toString("latin1").match(/\/Type\s*\/Page\b/g).length, 1);
  }
});
