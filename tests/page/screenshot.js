// Renews the manual's pictures: node tests/page/screenshot.js

import { launchBrowser, startClock, startHall, untilStatus } from "./harness.js";

const browser = await launchBrowser();
const clock = await startClock("--control", "40/90m+30s, 30m+30s");
clock.ctl("start");
for (let move = 0; move < 27; move++) ["press white", "press black"].forEach(clock.ctl);
["press white", "set white 1h12m30s", "set black 17m23s"].forEach(clock.ctl);
const page = await browser.newPage({ viewport: { width: 1040, height: 590 } });
await page.goto(clock.url);
await untilStatus(page, "Black to move");
await page.screenshot({ path: "docs/clock.png", animations: "disabled" });

const hall = await startHall("--demo", "20");
await page.goto(hall.url);
await page.locator(".tile[data-board='7']", { hasText: "Battery" }).waitFor();
await page.setViewportSize({ width: 1040, height: 495 });
await page.locator("#tiles:has(.stale):has(.called)").waitFor({ timeout: 300_000 });
await page.screenshot({ path: "docs/hall.png" });
await Promise.all([browser.close(), clock.stop(), hall.stop()]);
