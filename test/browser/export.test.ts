import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { lacksChromium, openPage, screenshot } from "../support/browser.js";
import { temporaryFolder } from "../support/store.js";
import { eventfulPage, markup } from "../reports/eventful-page.js";

describe.skipIf(lacksChromium())("the export in a browser", () => {
  it("is styled under its own policy, keeps text as text, and fits a phone", async () => {
    const file = join(temporaryFolder(), "task.html");
    writeFileSync(file, await eventfulPage());
    const page = await openPage(pathToFileURL(file).href, "phone");
    await screenshot(page, "export");
    expect(await page.locator("h1").textContent()).toBe(`Leave ${markup}`);
    expect(await page.locator("#injected, img, script").count()).toBe(0);
    expect(await page.evaluate("getComputedStyle(document.querySelector('nav')).position")).toBe("sticky");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  });
});
