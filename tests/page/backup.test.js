import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PHONE, launchBrowser, openPage, startClock, startHall, until } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("a damaged store is announced, and a backup from the page brings the event and its clock back", async (t) => {
  const [clock, errors] = [await startClock(), []];
  let hall = await startHall();
  const { api } = hall;
  t.after(() => Promise.all([clock.stop(), hall.stop()]));
  await api("POST", "hall/addresses", { address: clock.url });
  await until("the clock", async () => (await api("GET", "hall")).spares.length);
  await api("PUT", "boards/1/clock", { id: (await api("GET", "hall")).spares[0].id });
  await api("POST", "arenas", { name: "Friday" });
  const page = await openPage(browser, `${hall.url}#${hall.token}`, PHONE, errors);
  t.after(() => page.close());
  await page.getByRole("button", { name: "Backup" }).tap();
  const [backup] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Download" }).tap()]);
  assert.match(backup.suggestedFilename(), /^hall-\d{4}-\d\d-\d\d-\d{4}\.flagfall$/);

  hall = await hall.restart(async () => writeFileSync(join(hall.stateDir, "hall.db"), ""));
  await page.goto(`${hall.url}arena`);
  await page.getByText("The hall’s store was damaged: it is empty").waitFor();
  await page.getByRole("link", { name: "Go to Backup" }).tap();
  await page.getByRole("alert").getByText("is lost, unless you restore a backup: everything").waitFor();
  for (const [file, outcome] of [["README.md", "not a hall's backup"], [await backup.path(), "The backup is restored."]]) {
    await page.locator("#restore input").setInputFiles(file);
    await page.getByRole("button", { name: "Restore", exact: true }).tap();
    await page.getByText(outcome).waitFor();
  }
  await page.locator("#damage").waitFor({ state: "hidden" });
  await until("the clock", async () => (await api("GET", "boards"))[0]?.stale === false);
  assert.equal((await api("GET", "arena/changes")).changes.at(-1).what, "Restored from a backup");
  assert.deepEqual([(await api("GET", "arena")).settings.name, errors], ["Friday", []]);
});
