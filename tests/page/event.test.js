// Needs gacrux in the `python3` on the path.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { DESKTOP, PHONE, launchBrowser, openPage, startRoom, until } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const NAMES = ["<script>alert(1)</script>", "=1+1", "Héron, Grey", "Kestrel", "Magpie", "Osprey", "Plover", "Raven", "Swift", "Tern", "Wren", "Avocet"];
const LIST = `\ufeffClub open;\r\nName;Elo\r\n${NAMES.map((name, index) => `${name};${2300 - 25 * index}\r\n`).join("")};\r\n`;

test("a five-round Swiss, run from a phone on a room of clocks", async (t) => {
  const { hall: first, clocks } = await startRoom(6);
  let hall = first;
  const { api, url, token } = hall;
  const errors = [];
  t.after(async () => {
    await Promise.all([hall, ...clocks].map((server) => server.stop()));
    assert.deepEqual(errors, []);
  });

  const open = (address, device = PHONE) => openPage(browser, address, device, errors);
  const page = await open(`${url}event`);
  const click = (name, on = page) => on.getByRole("button", { name, exact: typeof name === "string" }).click();
  const tab = (name) => page.locator("#tabs").getByText(name).click();
  const says = (hasText) => page.locator(".outcome", { hasText }).waitFor()
    .catch(async () => assert.fail(`the page says ${await page.locator(".outcome").allTextContents()}, not ${hasText}`));
  const entry = (board) => page.locator(`#games .entry[data-board="${board}"]`);
  const event = () => api("GET", "event");
  const games = async () => (await event()).rounds.at(-1).games;
  const withdrawn = async () => (await event()).players.filter((player) => player.out).map((player) => player.number);

  async function enter(board, outcome) {
    await entry(board).click();
    await page.locator("#outcomes button", { hasText: outcome }).click();
    await page.locator("#result").waitFor({ state: "hidden" });
  }

  async function begin(round) {
    await click(`Pair round ${round}`);
    await says(`Round ${round} is paired`);
    const count = (await games()).length;
    await click("Set clocks");
    await says(`set and read back: ${count} of ${count}`);
    await until("the clocks to be ready", async () => (await games()).every((game) => game.on_clock));
    await click("Start the round");
    await says(`told to start: ${count} of ${count}`);
    await until("the start", async () => (await api("GET", "boards")).slice(0, count).every((row) => row.running === "white"));
  }

  /** The other games end at their clocks. */
  async function finish() {
    const open = (await games()).filter((game) => !game.result);
    for (const { board, white } of open) ["press white", `result ${["1-0", "1/2", "0-1"][(board + white) % 3]}`].forEach(clocks[board - 1].ctl);
    await page.getByText(/Every game has a result|The event is over/).waitFor();
  }

  async function withPlayer(number, work) {
    await tab("Players");
    await page.locator("#list .entry").nth(number - 1).click();
    await work();
    await click("Close");
    await tab("Round");
  }

  await page.getByLabel("The hall’s token").fill(token);
  await click("Unlock");
  await page.locator("#settings").getByLabel("Name", { exact: true }).fill("<b>Winter</b> open");
  await page.locator("#settings [name=rounds]").fill("5");
  await page.getByLabel("Time control").fill("15+10");
  await page.getByLabel("Players, as CSV").setInputFiles({ name: "players.csv", mimeType: "text/csv", buffer: Buffer.from(LIST) });
  await click("Create the event");
  await click("Create it");

  // Round 1: a double forfeit withdraws both.
  await begin(1);
  assert.deepEqual((await api("GET", "boards")).slice(0, 2).map((row) => [row.white, row.black, row.control]), [[NAMES[0], "Plover", "15m+10s"], ["Raven", "=1+1", "15m+10s"]]);
  await enter(6, "Both absent");
  await says("Avocet is withdrawn");
  await until("that clock to stop", async () => (await clocks[5].state()).result === "-/-");
  assert.deepEqual(await withdrawn(), [6, 12]);
  await finish();

  // Round 2: a bye asked for, and a claim that is disputed.
  await withPlayer(4, async () => {
    await click("Set bye");
    await says("Kestrel has a half-point bye in round 2");
  });
  await begin(2);
  assert.deepEqual(Object.values((await event()).rounds[1].byes).sort(), ["half", "pairing", "zero", "zero"]);
  const card = (await api("GET", `event/cards?base=${url}`)).cards[1].url;
  const [claimant, accused] = [await open(card), await open(card)];
  await click(/\(White\)/, claimant);
  await click(/\(Black\)/, accused);
  await claimant.getByText("make your first move").waitFor();
  clocks[1].ctl("press white");
  await click("My opponent is absent", claimant);
  await click("I object: I am here", accused);
  await claimant.getByText("The arbiter will decide").waitFor();
  await entry(2).filter({ hasText: "The opponent objects" }).waitFor();
  await enter(2, "Draw");
  await accused.getByText("½–½").waitFor();
  await finish();

  // Round 3: a flag, a restart in mid-round, and a late correction that brings two players back.
  await begin(3);
  clocks[0].ctl("set white 0");
  await click("Board 1: confirm 0–1");
  await entry(1).filter({ hasText: "0–1" }).waitFor();
  hall = await hall.restart(async () => {
    await page.getByText("The hall is not answering").waitFor();
    clocks[1].ctl("result 1-0");
  });
  await entry(2).filter({ hasText: /From the clock.*1–0/ }).waitFor();
  const before = await games();
  await page.getByLabel("Round", { exact: true }).selectOption("1");
  await enter(6, "White wins");
  await says("(was -/-); Osprey is back; Avocet is back");
  assert.deepEqual([(await event()).rounds.length, await games(), await withdrawn()], [3, before, []]);
  await page.getByLabel("Round", { exact: true }).selectOption("3");
  await finish();

  // Round 4: a pause, and a forfeit whose loser is reinstated.
  await begin(4);
  await click("Pause all");
  await says("paused: 6 of 6");
  await click("Resume all");
  await until("play to go on", async () => (await api("GET", "boards")).every((row) => row.running));
  await enter(3, "White absent");
  await withPlayer((await withdrawn())[0], async () => {
    await click("Reinstate");
    await says("is reinstated");
  });
  await finish();
  await begin(5);
  await finish();

  await tab("Event");
  const [download] = await Promise.all([page.waitForEvent("download"), click("TRF report")]);
  const judged = execFileSync("python3", ["-m", "gacrux.tiebreakchecker", "-i", await download.path(), "-f", "TRF", "-b", "utf-8", "-s", "-dT", "-t", "PTS", "BH", "BH/C1", "SB"], { encoding: "utf8" });
  const { standings, rounds } = await event();
  const ours = standings.map((row) => [row.number, row.rank, row.points, row.buchholz, row.buchholz_cut1, row.sonneborn_berger]).sort(([a], [b]) => a - b);
  assert.deepEqual(ours, judged.trim().split("\n").slice(1).map((line) => line.split("\t").map(Number)));
  assert.deepEqual(rounds.map((round) => round.games.length), [6, 4, 5, 6, 6]);
  await page.getByText("Log, and other events").click();
  await page.locator("#log li", { hasText: /clock at board 2Round 3, board 2.*: 1-0/ }).waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  const projector = await open(`${url}projector?standings`, DESKTOP);
  await projector.getByText("Standings after round 5").waitFor();
  assert.deepEqual(await projector.locator("td.name").allTextContents(), standings.map((row) => row.name));
  assert.equal(await projector.locator("#title").textContent(), "<b>Winter</b> open");
});
