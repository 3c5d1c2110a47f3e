import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESKTOP, PHONE, launchBrowser, openPage, startRoom, until } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const SCRIPT = "<script>alert(1)</script>";

test("an Arena on simulated clocks, from joining to the podium", async (t) => {
  const { hall: first, clocks } = await startRoom(2);
  let hall = first;
  const { api, url, token } = hall;
  const errors = [];
  t.after(async () => {
    await Promise.all([hall, ...clocks].map((server) => server.stop()));
    assert.deepEqual(errors, []);
  });
  const open = (address, device = PHONE) => openPage(browser, address, device, errors);
  const click = (on, name) => on.getByRole("button", { name, exact: typeof name === "string" }).click();
  const arena = () => api("GET", "arena");
  const game = async (number) => (await arena()).games[number - 1];

  const page = await open(`${url}arena`);
  const tab = (name) => page.locator("#tabs").getByText(name).click();
  await page.getByLabel("The hall’s token").fill(token);
  await click(page, "Unlock");
  for (const [name, value] of Object.entries({ name: "<b>Friday</b>", boards: "2", gather_seconds: "0", first_move_seconds: "600" })) {
    await page.locator(`#settings [name=${name}]`).fill(value);
  }
  await click(page, "Create the Arena");
  await page.getByText("The Arena is created").waitFor();
  await page.locator("#list-file").setInputFiles({ name: "players.csv", mimeType: "text/csv", buffer: Buffer.from(`Name;Elo\r\nHeron;2000\r\n${SCRIPT};1900\r\nTern;1800\r\n`) });
  await click(page, "Add them");
  await page.getByText("3 players join").waitFor();

  const screen = await open(`${url}scoreboard`, DESKTOP);
  await screen.getByText("unlock the hall in this browser").waitFor();
  await screen.evaluate((secret) => localStorage.setItem("flagfall-hall-token", secret), token);
  await screen.reload();
  const address = await screen.getByRole("link", { name: "Join" }).getAttribute("href");
  async function join(name, rating) {
    const phone = await open(address);
    await phone.getByLabel("Your name").fill(name);
    await phone.getByLabel("Rating").fill(rating);
    await click(phone, "Join");
    await phone.locator("#join").waitFor({ state: "hidden" });
    return phone;
  }
  const heron = await join("heron", "");

  /** Makes that many presses on a game's clock, and lets Heron win unless `ending` says otherwise. */
  async function play(number, plies, ending) {
    await until(`game ${number}'s clock`, async () => (await game(number))?.on_clock);
    const { board, white } = await game(number);
    const presses = Array.from({ length: plies }, (_, ply) => `press ${ply % 2 ? "black" : "white"}`);
    ["start", ...presses, ending ?? `result ${white === 1 ? "1-0" : "0-1"}`].forEach(clocks[board - 1].ctl);
  }
  const ended = (number) => until(`game ${number}'s result`, async () => (await game(number)).result);

  // Heron goes berserk on the keys, and Wren joins late.
  await tab("Games");
  await click(page, "Start the Arena");
  await heron.getByText("Board 1, White").waitFor();
  await screen.locator("#seats tr.new", { hasText: `1Heron${SCRIPT}` }).waitFor();
  await until("the clock to be set", async () => (await game(1)).on_clock);
  ["down plus", "down ok"].forEach(clocks[0].ctl);
  await until("berserk", async () => (await clocks[0].state()).white.berserk);
  ["up plus", "up ok"].forEach(clocks[0].ctl);
  const wren = await join("Wren", "1700");
  await wren.getByText("against Tern").waitFor();
  await play(1, 14);
  await ended(1);

  // A result is entered at a clock while the hall is down.
  await until("the second clock", async () => (await game(2)).on_clock);
  hall = await hall.restart(async () => {
    await screen.getByText("The hall is not answering").waitFor();
    ["start", "press white", "result 0-1"].forEach(clocks[1].ctl);
  });
  await ended(2);
  await click(wren, "I am back");
  await click(heron, "I am back");
  await heron.getByText("against Wren").waitFor();
  await click(wren, "Pause after this game");
  await wren.getByText("Play on after this game").waitFor();
  await play(3, 2);
  await wren.getByText("Paused").waitFor();
  await screen.getByRole("img", { name: "On fire" }).waitFor();

  // The arbiter speaks for Tern, who has no phone, and keeps the keyboard's place. A flag ends their game.
  await tab("Players");
  await page.getByRole("button", { name: "Back: Tern" }).waitFor();
  await page.getByRole("button", { name: /^Tern/ }).press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("[aria-label='Pause: Tern']:focus").waitFor();
  await click(heron, "I am back");
  await heron.getByText("against Tern").waitFor();
  await play(4, 2, `set ${(await game(4)).white === 1 ? "black" : "white"} 0`);
  await ended(4);
  assert.deepEqual((await arena()).standings[0].sheet, [3, 2, 4]);

  // One game is still running at the end, and an earlier one is corrected.
  await click(page, `Back: ${SCRIPT}`);
  await click(wren, "I am back");
  await until("the fifth clock", async () => (await game(5))?.on_clock);
  await tab("Games");
  await click(page, "End now");
  await wren.getByText("This game no longer counts").waitFor();
  await play(5, 2);
  await wren.getByText("too late to count").waitFor();
  await page.getByText("Finished games").click();
  await page.locator("#finished [data-game='3']").click();
  await page.getByLabel("Plies").fill("20");
  await click(page, /Draw/);
  await screen.locator("#podium li", { hasText: "Score 61" }).waitFor();
  assert.deepEqual(await screen.locator("#podium span").allTextContents(), ["Heron", "Tern", "Wren"]);
  assert.deepEqual(await screen.locator("#table .scores").allTextContents(), ["312", "20", "01", "0"]);
  assert.equal(await screen.locator("#title").textContent(), "<b>Friday</b> · 3m+2s");
  for (const phone of [page, heron]) assert.equal(await phone.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  const series = await open(`${url}series`);
  assert.deepEqual(await series.locator("tbody tr").allTextContents(), ["1Heron3030", "2Tern2424", "3Wren1919", `4${SCRIPT}1515`]);
});
