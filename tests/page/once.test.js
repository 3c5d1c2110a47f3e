// Each action is applied once, through a network that stalls, loses replies and repeats requests.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { BINARY, DESKTOP, PHONE, launchBrowser, openPage, startClock, startHall, until, untilStatus, visit } from "./harness.js";
import { startProxy } from "./proxy.js";

const browser = await launchBrowser();
after(() => browser.close());

const button = (within, name) => within.getByRole("button", { name, exact: true });
const untilAnswered = (page) => page.locator("[aria-busy]").first().waitFor({ state: "detached" });

/** What clients have had the clock do or refuse. */
async function asked(clock, sender) {
  const { entries } = await (await fetch(`${clock.url}api/v1/games/current`)).json();
  return entries.filter((entry) => entry.sender.startsWith(sender)).map((entry) => entry.text);
}

async function enrol(hall, clock) {
  await until("the clock", async () => (await hall.api("GET", "hall")).spares.length);
  await hall.api("PUT", "boards/1/clock", { id: (await hall.api("GET", "hall")).spares[0].id });
  await until("the token", async () => !(await hall.api("PUT", "boards/1/token", { token: clock.token })).error);
  await until("its state", async () => !(await hall.api("GET", "boards"))[0].stale);
}

async function arbitrate(t, device) {
  const { clock, page } = await visit(t, browser, device, "--control", "30m");
  const proxy = await startProxy(t, clock.url);
  await page.goto(proxy.url);
  await page.locator("#arbiter summary").click();
  return { clock, page, proxy, white: page.locator("#arbiter [data-color=white]") };
}

test("every action of an arbiter is applied once, however often it is tapped, lost or repeated", async (t) => {
  const { clock, page, proxy, white } = await arbitrate(t, PHONE);
  ["start", "press white", "press black", "press white", "pause", "default-time 60m"].forEach(clock.ctl);
  await white.getByLabel("Minutes").fill("4");
  await white.getByLabel("Seconds").fill("30");
  await white.getByLabel("Moves").fill("7");
  await page.getByLabel("Time control").fill("25m");
  const actions = [
    [button(page, "Take back the last press"), "undo"],
    [button(white, "Illegal move"), "illegal white"],
    [button(white, "Revoke illegal move"), "revoke illegal white"],
    [button(white, "+2 min"), "add white 2m"],
    [button(white, "Set time"), "set white 4m30s"],
    [button(white, "Set count"), "moves white 7"],
    [button(page, "Start"), "start"],
    [button(page, "Pause"), "pause"],
    [button(page, "Fix this game"), "amend 25m", button(page, "Fix this game…")],
    [page.getByRole("button", { name: "Draw" }), "result 1/2"],
    [button(page, "Reopen the game"), "result none"],
  ];
  for (const [control, , opener] of actions) {
    await opener?.tap();
    // The first stalls until the page tries again by itself. The others are cut off, which is quicker.
    proxy.fates.push(control === actions[0][0] ? "stall" : "lose", "drop", ...Array(20).fill("stall"));
    await control.tap({ trial: true });
    const { x, y, width, height } = await control.boundingBox();
    const tap = () => page.touchscreen.tap(x + width / 2, y + height / 2);
    await tap();
    await until("the third try", () => proxy.stalled.length >= 2);
    await page.locator("#notice.waiting").waitFor();
    await page.locator("html:not(.settling)").waitFor();
    await tap();
    proxy.fates.length = 0;
    proxy.release();
    await page.locator("#notice", { hasText: /^(Done|Fixed)/ }).waitFor();
  }
  await proxy.replay();
  assert.deepEqual(await asked(clock, "page"), actions.map(([, command]) => command));
});

test("a held or doubled Enter takes back one press", async (t) => {
  const { clock, page } = await arbitrate(t, DESKTOP);
  ["start", "press white", "press black", "press white"].forEach(clock.ctl);
  await button(page, "Take back the last press").focus();
  await page.keyboard.down("Enter");
  await untilStatus(page, "Paused");
  await page.locator("html:not(.settling)").waitFor();
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  // The second comes just as the first has been answered.
  await button(page, "Take back the last press").evaluate((undo) => new Promise((resolve) => {
    undo.click();
    new MutationObserver((_, observer) => resolve([observer.disconnect(), undo.click()])).observe(undo, { attributeFilter: ["aria-disabled"] });
  }));
  await button(page, "Start").click();
  await untilStatus(page, /^Black to move/);
  assert.deepEqual(await asked(clock, "page"), ["undo", "undo", "start"]);
});

test("an action that cannot get through is reported as failed only once it can no longer happen", async (t) => {
  const { clock, page, proxy, white } = await arbitrate(t, DESKTOP);
  proxy.fates.push(...Array(1000).fill("lose"));
  await button(white, "+1 min").click();
  await page.getByRole("alert").getByText("Still waiting").waitFor();
  await page.evaluate(() => (Date.now = ((now) => () => now() + 15_000)(Date.now)));
  await until("the withdrawal", () => proxy.seen.at(-1).headers["idempotency-withdraw"]);
  proxy.fates.length = 0;
  await page.getByRole("alert").getByText("has not been done").waitFor();
  proxy.release();
  assert.deepEqual(new Set((await proxy.replay()).map((reply) => reply.status)), new Set([409]));
  assert.equal((await clock.state()).white.remaining_ms, 1_800_000);
});

test("an action outlasts a restart, and is refused if its game has gone", async (t) => {
  const first = await startClock();
  ["control 30m", "start", "pause", "set white 30m"].forEach(first.ctl);
  const proxy = await startProxy(t, first.url);
  const errors = [];
  const page = await openPage(browser, proxy.url, DESKTOP, errors);
  t.after(() => page.close());
  await page.locator("#arbiter summary").click();
  const add = button(page.locator("#arbiter [data-color=white]"), "+1 min");
  proxy.fates.push("drop", ...Array(1000).fill("lose"));
  await add.click();
  await until("the repeat", () => proxy.stalled.length);
  const clock = await first.restart(async () => {});
  t.after(clock.stop);
  proxy.fates.length = 0;
  await page.getByRole("alert").getByText("Done: add white 1m").waitFor();
  assert.equal((await clock.state()).white.remaining_ms, 1_860_000);

  proxy.release();
  proxy.fates.push("stall");
  await add.click();
  await until("the request", () => proxy.stalled.length);
  clock.ctl("reset");
  proxy.release();
  await page.getByRole("alert").getByText("meant for an earlier game").waitFor();
  assert.deepEqual([(await clock.state()).white.remaining_ms, errors], [1_800_000, []]);
});

test("ctl, and a hall's page through two bad networks, apply a command once", async (t) => {
  const clock = await startClock("--control", "30m");
  const toClock = await startProxy(t, clock.url);
  const hall = await startHall("--clock", toClock.url);
  t.after(() => Promise.all([clock.stop(), hall.stop()]));
  toClock.fates.push("drop", "repeat");
  await promisify(execFile)(BINARY, ["ctl", "--to", toClock.url, "--token-file", clock.tokenFile, "add black 1m"]);

  await enrol(hall, clock);
  const [toHall, errors] = [await startProxy(t, hall.url), []];
  const page = await openPage(browser, `${toHall.url}#${hall.token}`, PHONE, errors);
  t.after(() => page.close());
  await page.locator("#open-clocks", { hasText: "Clocks" }).waitFor();
  await page.locator(".tile").tap();
  await page.locator("#command input").fill("add white 1m");
  for (const { fates } of [toClock, toHall]) fates.push("drop", "drop", "repeat");
  await page.keyboard.press("Enter");
  await page.getByText("Done: add white 1m").waitFor();
  toHall.fates.push("drop");
  await page.locator("#renumber input").evaluate((input) => Object.assign(input, { value: "4" }).form.requestSubmit());
  await until("the new number", async () => toHall.seen.filter(({ method }) => method === "PUT").length > 1);
  await untilAnswered(page);
  assert.equal(await page.locator("#board .outcome").textContent(), "");

  await toHall.replay();
  await toClock.replay();
  assert.deepEqual([await asked(clock, "http"), errors], [["add black 1m", "add white 1m"], []]);
  assert.deepEqual([...toClock.seen, toHall.seen[0]].map(({ url }) => url).filter((url) => !url.includes("?game=")), []);
});

test("a round's start that is held up is sent again for the same instant", async (t) => {
  const clock = await startClock("--control", "30m");
  const proxy = await startProxy(t, clock.url);
  const hall = await startHall("--clock", proxy.url);
  t.after(() => Promise.all([clock.stop(), hall.stop()]));
  await enrol(hall, clock);
  await fetch(`${hall.url}api/v1/events?name=Cup&rounds=3`, { method: "POST", headers: { Authorization: `Bearer ${hall.token}` }, body: "Heron\nIbis\n" });
  assert.ok((await hall.api("POST", "event/pairings")).logged);
  proxy.fates.push("stall");
  const { done, problems } = await hall.api("POST", "event/clocks", { do: "start" });
  proxy.release();
  const [first, second] = proxy.seen;
  assert.ok(first, JSON.stringify(problems));
  assert.match(String(first.body), /^start-at \d+$/);
  assert.deepEqual([second.headers["idempotency-key"], second.body], [first.headers["idempotency-key"], first.body]);
  // A busy machine may leave no time for the second, and the board is then listed.
  assert.equal(done + problems.length, 1);
  assert.equal((await proxy.replay())[0].status, done ? 200 : 409);
});

test("a take-back or a confirmation that is held up does not act on what came after it", async (t) => {
  const { clock, page, proxy } = await arbitrate(t, PHONE);
  const holdUp = async (name, meanwhile) => {
    proxy.fates.push(...Array(20).fill("stall"));
    await button(page, name).tap();
    await until("the request", () => proxy.stalled.length);
    meanwhile.forEach(clock.ctl);
    proxy.fates.length = 0;
    proxy.release();
    // A tap on the notice dismisses it, and reaches nothing under it.
    await page.getByRole("alert").getByText("The game has changed").tap();
    await page.locator("#notice:empty").waitFor({ state: "attached" });
  };
  ["start", "press white"].forEach(clock.ctl);
  await untilStatus(page, /^Black to move/);
  await holdUp("Take back the last press", ["press black", "illegal white", "illegal white"]);
  await holdUp("Confirm 0-1", ["revoke illegal white", "result 1/2"]);
  const { result, black } = await clock.state();
  assert.deepEqual([result, black.moves, (await asked(clock, "page")).map((text) => text.split(":")[0])], ["1/2", 1, ["undo", "result 0-1"]]);
});
