// The slips of arbiters and players at a hall's pages.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, launchBrowser, openPage, startHall, until } from "./harness.js";
import { startProxy } from "./proxy.js";

const browser = await launchBrowser();
after(() => browser.close());

const PROJECTOR = { viewport: { width: 1920, height: 1080 } };
const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
const says = (page, hasText) => page.locator(".outcome:visible", { hasText }).waitFor();

async function setUp(t) {
  const [hall, errors, pages] = [await startHall(), [], []];
  t.after(async () => {
    await Promise.all(pages.map((page) => page.close()));
    await hall.stop();
    assert.deepEqual(errors, []);
  });
  const post = async (route, body) => (await fetch(`${hall.url}api/v1/${route}`, { method: "POST", headers: { Authorization: `Bearer ${hall.token}` }, body })).json();
  const visit = async (address, device = PHONE) => pages[pages.push(await openPage(browser, address, device, errors)) - 1];
  async function arbitrate(path) {
    const page = await visit(hall.url + path);
    await page.getByLabel("The hall’s token").fill(hall.token);
    await button(page, "Unlock").click();
    await page.locator("#tabs").waitFor();
    return page;
  }
  return { api: hall.api, url: hall.url, post, visit, arbitrate };
}

/** Both taps are sent at once, so that a busy machine cannot turn them into two single ones. */
async function doubleTap(page, target) {
  await page.locator("html:not(.settling)").waitFor();
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.dblclick(x + width / 2, y + height / 2);
  await page.locator("html:not(.settling)").waitFor();
}

test("two arbiters at one event", async (t) => {
  const { api, post, arbitrate } = await setUp(t);
  await post("events?name=A&rounds=3", `Name,Rating\n${["Heron", "Ibis", "Kite", "Rook", "Tern", "Wren", "Swift"].map((name, index) => `${name},${1500 + index}`).join("\n")}`);
  const [one, other] = [await arbitrate("event#players"), await arbitrate("event#setup")];
  const event = () => api("GET", "event?id=1");

  // A player's dialog stays with its player when round 1 renumbers them.
  await button(one, /Heron/).click();
  await one.locator("#person [name=title]").fill("FM");
  await api("POST", "event/changes", { do: "pair-by-hand", round: 1 });
  await one.locator("#person").getByRole("button").click();
  await says(one, "Player 7, Heron");
  await button(one, "Close").click();

  // A form keeps what the other has saved, and is refused once over a field that both have changed.
  await one.getByRole("link", { name: "Event" }).click();
  for (const [page, field, value] of [[one, "City", "Ely"], [other, "Chief arbiter", "Owl"]]) await page.getByLabel(field).fill(value);
  await button(other, "Save settings").click();
  await until("the other's field", async () => (await one.getByLabel("Chief arbiter").inputValue()) === "Owl");
  await other.getByLabel("City").fill("York");
  await button(one, "Save settings").click();
  await says(one, "Ely");
  await button(other, "Save settings").click();
  await says(other, "changed meanwhile");
  await until("the saved city", async () => (await other.getByLabel("City").inputValue()) === "Ely");
  assert.deepEqual([(await event()).settings.city, (await event()).settings.arbiter], ["Ely", "Owl"]);

  // A second event leaves the first arbiter's page where it is.
  await post("events?name=B&rounds=3&first_board=11", "Avocet\nCurlew");
  await one.getByRole("link", { name: "B", exact: true }).waitFor();
  await one.getByRole("link", { name: "Round" }).click();
  await one.getByText("Heron (bye: one point)").waitFor();

  // A double tap only opens a game, wherever that is on the screen, and an entry is undone in one tap.
  for (const board of [1, 2, 3]) {
    await doubleTap(one, one.locator(`[data-board="${board}"]`));
    await button(one, "Close").click();
  }
  assert.deepEqual((await event()).rounds[0].games.map(({ result }) => result), [null, null, null]);
  await one.locator('[data-board="1"]').click();
  await button(one, /Both absent/).click();
  await says(one, "is withdrawn");
  await button(one, "Undo").click();
  await says(one, "Undone");
  assert.deepEqual([(await event()).rounds[0].games[0].result, (await event()).players.filter(({ out }) => out)], [null, []]);

  // A dialog that is out of date gives way to the page, which is not.
  await one.locator('[data-board="3"]').click();
  await api("POST", "event/changes?id=1", { do: "result", round: 1, board: 3, result: "1-0" });
  await button(one, /Black wins/).click();
  await says(one, "changed meanwhile");
  await one.locator("#result").waitFor({ state: "hidden" });

  await one.locator('[data-board="1"]').click();
  await one.getByText("Change the pairing").click();
  await one.locator("#pairing [name=black]").selectOption({ label: "7 Heron" });
  await button(one, "Set the pairing").click();
  await one.getByText("Wren (bye: one point)").waitFor();
});

test("an Arena's dialog and phones", async (t) => {
  const { api, url, post, visit, arbitrate } = await setUp(t);
  await api("POST", "arenas", { boards: 1, gather_seconds: 0 });
  await post("arena/players", "Name,Rating\nHeron,\nTern,1400");
  const arena = () => api("GET", "arena");

  // The answer to a Join is lost, and the page is loaded again.
  const proxy = await startProxy(t, url);
  const phone = await visit((await api("GET", `arena/card?base=${proxy.url}`)).url);
  proxy.fates.push(...Array(20).fill("drop"));
  await phone.getByLabel("Your name").fill("heron");
  await phone.getByLabel("Rating").fill("1900");
  await button(phone, "Join").click();
  await until("the join", async () => (await arena()).players[0].has_phone);
  await phone.reload();
  proxy.fates.length = 0;
  await phone.getByText("Waiting for a game").waitFor();
  assert.equal((await arena()).players[0].rating, 1900);

  // The start comes while the arbiter is being asked whether to call it off.
  const page = await arbitrate("arena");
  await api("POST", "arena/changes", { do: "start", in_seconds: 600 });
  page.removeAllListeners("dialog").on("dialog", (question) => api("POST", "arena/changes", { do: "start" }).then(() => question.accept()));
  await button(page, "Call off the start").click();
  await page.locator(".outcome.alarm").waitFor();
  await button(page, "End now").waitFor();

  // Particulars are kept on closing.
  await doubleTap(page, page.locator('[data-game="1"]'));
  await page.getByLabel("White berserk").check();
  await page.keyboard.press("Escape");
  await says(page, "White berserk");
  await page.locator('[data-game="1"]').click();
  await button(page, /White wins/).click();
  await phone.getByText("You won against Tern.").waitFor();
  assert.deepEqual((await arena()).standings[0].sheet, [3]);

  await button(page, "Tern is back").waitFor();
  await doubleTap(phone, button(phone, "I am back"));
  await doubleTap(phone, button(phone, "You are in the queue"));
  assert.equal((await arena()).players[0].status, "waiting");

  // A dialog that is open at the end shows that its game will not count.
  await button(page, "Tern is back").click();
  await page.locator('#games [data-game="2"]').click();
  await api("POST", "arena/changes", { do: "end" });
  await page.locator("[name=late]:checked").waitFor();
});

test("a projector fits eleven rounds, follows patches, and shows an earlier round", async (t) => {
  const { api, url, post, visit } = await setUp(t);
  await post("events?system=round-robin", Array.from({ length: 11 }, (_, index) => `Northern Spotted Avocet, the ${index + 1}th`).join("\n"));
  const screen = await visit(`${url}projector?standings`, PROJECTOR);
  for (let round = 1; round <= 11; round++) {
    await post("event/pairings");
    for (let board = 1; board <= 5; board++) await api("POST", "event/changes", { do: "result", round, board, result: ["1-0", "1/2", "0-1", "1/2-0"][(round * board) % 4] });
    if (round % 5 === 1) await screen.getByText(`Standings after round ${round}`, { exact: true }).waitFor();
  }
  assert.deepEqual(await screen.locator("td.name").allTextContents(), (await api("GET", "event")).standings.map(({ name }) => name));
  assert.equal(await screen.evaluate(() => document.documentElement.scrollWidth), 1920);
  assert.ok(await screen.getByRole("columnheader", { name: "R11" }).isVisible());

  await screen.getByRole("link", { name: "Pairings" }).click();
  await screen.getByLabel("Round").selectOption("2");
  await screen.getByText("Round 2 of 11").waitFor();
  await screen.locator("tr", { hasText: /the 7th.*Sits out/ }).waitFor();
});
