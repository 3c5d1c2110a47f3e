import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { DESKTOP, PHONE, launchBrowser, startClock, untilShown, untilStatus, visit } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("a game by keyboard, from a typed control to the flag", async (t) => {
  const { clock, page } = await visit(t, browser, DESKTOP);
  await untilShown(page, "5.00", "5.00");
  await page.getByLabel("Time control").pressSequentially("90m50s vs 3+2");
  await page.getByText("Black has 3 minutes").waitFor();
  assert.equal((await clock.state()).seq, 0, "typing must not work the clock's keys");
  await page.keyboard.press("Enter");
  await untilShown(page, "1:30", "3.02");

  await page.keyboard.press("s");
  await untilStatus(page, "White to move");
  await page.keyboard.press("ArrowLeft");
  await untilStatus(page, "Black to move");
  await page.locator("#right [data-mark=to_move].lit").waitFor();
  clock.ctl("set black 0.2s");
  await untilStatus(page, "Black’s flag has fallen. Proposed result: 1-0.");
  await untilShown(page, "1:30", "0.00");
  await page.locator("#right [data-mark=flag_first].lit").waitFor();
});

test("a game by touch on a phone, with White on the right", async (t) => {
  const { clock, page } = await visit(t, browser, PHONE, "--control", "3+2");
  await page.getByLabel("left end of the lever").tap();
  await page.locator("#right .name", { hasText: "White" }).waitFor();
  await page.getByLabel("start or pause").tap();
  await page.getByLabel("right end of the lever").tap();
  await page.locator("#left .glass").tap();
  await page.getByLabel("start or pause").tap();
  await untilStatus(page, "Paused, with White to move");
  const { white, black } = await clock.state();
  assert.deepEqual([white.moves, black.moves], [1, 1]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("a focused key works once with Enter, with Space and with a screen reader's click", async (t) => {
  const { page } = await visit(t, browser, DESKTOP, "--control", "5m");
  const start = page.getByLabel("start or pause");
  await start.press("Enter");
  await untilStatus(page, /^White to move/);
  await start.press("Space");
  await untilStatus(page, "Paused");
  await start.evaluate((button) => button.click());
  await untilStatus(page, /^White to move/);
});

test("a game in hand survives a bad control, and goes only when the player confirms", async (t) => {
  const { clock, page } = await visit(t, browser, DESKTOP, "--control", "5m");
  const submit = async (spec) => {
    await page.getByLabel("Time control").fill(spec);
    await page.getByRole("button", { name: "New game" }).click();
  };
  clock.ctl("start");
  await submit("1m");
  await page.getByText("abandoned only while it is paused").waitFor();
  assert.ok(await page.getByRole("button", { name: "Abandon this game" }).isDisabled());
  await page.getByRole("button", { name: "Cancel" }).click();
  clock.ctl("pause");
  await untilStatus(page, "Paused");
  await submit("<img src=x>");
  await page.getByRole("alert").getByText('"<" is not a word').waitFor();
  assert.equal((await clock.state()).phase, "paused");
  await submit("1m");
  await page.getByRole("button", { name: "Abandon this game" }).click();
  await untilShown(page, "1.00", "1.00");
});

test("stale times are marked, and the page reconnects", async (t) => {
  const { clock, page } = await visit(t, browser, DESKTOP);
  await clock.stop();
  await untilStatus(page, "stale");
  await page.getByText("this page is out of date").waitFor();
  const restarted = await startClock("--listen", new URL(clock.url).host, "--control", "7m");
  t.after(restarted.stop);
  await untilShown(page, "7.00", "7.00");
});

test("under any other name the page only watches, until it is given the token", async (t) => {
  const { clock, page } = await visit(t, browser, DESKTOP, "--control", "5m");
  await page.goto(clock.url.replace("127.0.0.1", "clock.test"));
  await untilShown(page, "5.00", "5.00");
  assert.ok(await page.getByLabel("start or pause").isDisabled());
  await page.getByLabel("Token").fill("a guess");
  await page.keyboard.press("Enter");
  await page.getByText("not this clock's token").waitFor();
  await page.getByLabel("Token").fill(clock.token);
  await page.keyboard.press("Enter");
  await page.locator("#setup").waitFor();
  await page.reload();
  await page.getByLabel("start or pause").click();
  await untilStatus(page, "White to move");
});

test("another site in the same browser cannot send a command", async (t) => {
  const { clock, page } = await visit(t, browser, DESKTOP, "--control", "5m");
  const site = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  t.after(() => site.close().closeAllConnections());
  await once(site, "listening");
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  const reply = await page.evaluate(async (url) => {
    await fetch(`${url}api/v1/command`, { method: "POST", body: "start", mode: "no-cors", credentials: "include" });
    const socket = new WebSocket(`${url.replace("http", "ws")}panel`);
    socket.onopen = () => socket.send(JSON.stringify({ command: "start" }));
    return new Promise((resolve) => {
      socket.onmessage = ({ data }) => "reply" in JSON.parse(data) && resolve(JSON.parse(data).reply);
    });
  }, clock.url);
  assert.match(reply, /needs the token/);
  assert.equal((await clock.state()).phase, "ready");
});
