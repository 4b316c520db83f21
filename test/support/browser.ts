import { chromium, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { lacks, onPath } from "./needs.js";

const executablePath = ["chromium", "chromium-browser", "google-chrome"].map(onPath).find(Boolean);

const SCREENS = {
  desktop: { viewport: { width: 1360, height: 860 } },
  phone: { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 },
};

/** For `describe.skipIf`. */
export const lacksChromium = () => lacks("Chromium", executablePath, "apt-get install chromium");

/** A page in a browser that ends with the test. An uncaught error or a breach of the CSP fails the test. */
export async function openPage(url: string, screen: keyof typeof SCREENS = "desktop"): Promise<Page> {
  const browser = await chromium.launch({ executablePath });
  const errors: string[] = [];
  onTestFinished(async () => {
    await browser.close();
    expect(errors).toEqual([]);
  });
  const page = await browser.newPage(SCREENS[screen]);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => {
    if (line.text().includes("Content Security Policy")) errors.push(line.text());
  });
  await page.goto(url);
  return page;
}

/** Saves a picture in test-results/, for a person to look at. */
export async function screenshot(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: `test-results/${name}.png` });
}
