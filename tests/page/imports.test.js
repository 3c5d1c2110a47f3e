// Files that go in and out through the pages.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, launchBrowser, openPage, startHall, until } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

async function unlocked(t, address, device = PHONE) {
  const [hall, errors] = [await startHall(), []];
  const page = await openPage(browser, hall.url + address, device, errors);
  t.after(async () => {
    await page.close();
    await hall.stop();
    assert.deepEqual(errors, []);
  });
  await page.getByLabel("The hall’s token").fill(hall.token);
  await page.getByRole("button", { name: "Unlock" }).click();
  return { hall, page };
}

test("a file is shown as it was understood, and saved once and only when it is accepted", async (t) => {
  const { hall, page } = await unlocked(t, "event");
  const preview = async (name) => {
    await page.getByLabel("Players, as CSV").setInputFiles(`tests/inputs/${name}`);
    await page.getByRole("button", { name: "Create the event" }).click();
    await page.locator("#preview[open]").waitFor();
    return page.locator("#preview").innerText();
  };
  await page.locator("#settings [name=rounds]").fill("3");
  assert.match(await preview("list-windows-1251.csv"), /8 players, 8 rated.*windows-1251.*Сорока Белобокая\s+2100/s);
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.match(await preview("trf-forfeit-in-last-round.trf"), /Withdrawn\s+Player, No3/);
  assert.deepEqual((await hall.api("GET", "events")).events, []);
  await page.getByRole("button", { name: "Create it" }).dblclick();
  await page.getByText("Player, No3 is withdrawn").first().waitFor();
  assert.equal((await hall.api("GET", "events")).events.length, 1);
});

for (const [locale, row] of [["en-GB", '"Čaplja, Siva",A;B,0,0,½–½,40,'], ["sl-SI", '"Čaplja, Siva";A;B;0;0;½–½;40;']]) {
  test(`CSV is saved as Excel expects it in ${locale}`, async (t) => {
    const { hall, page } = await unlocked(t, "arena#setup", { ...PHONE, locale });
    await hall.api("POST", "arenas", { boards: 1, gather_seconds: 0 });
    for (const name of ["Čaplja, Siva", "A;B"]) await hall.api("POST", "arena/changes", { do: "add-player", name });
    await hall.api("POST", "arena/changes", { do: "start" });
    await until("a game", async () => (await hall.api("GET", "arena")).games.length);
    await hall.api("POST", "arena/changes", { do: "result", game: 1, result: "1/2" });
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Games as CSV" }).click()]);
    const [header, game] = readFileSync(await download.path(), "utf8").split("\r\n");
    assert.deepEqual([header.slice(0, 6), game], ["\ufeffwhite", row.replace("A;B", '"A;B"')]);
  });
}
