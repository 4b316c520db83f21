import { readdirSync, readFileSync } from "node:fs";
import type { Locator } from "playwright-core";
import { describe, expect, test } from "vitest";
import { lacksChromium, openPage, screenshot } from "../support/browser.js";
import { temporaryFolder } from "../support/store.js";
import { example, runTiller } from "../support/tiller.js";

const button = (scope: Locator, name: string) => scope.getByRole("button", { name, exact: true });

describe.skipIf(lacksChromium())("with nothing configured", () => {
  test("tiller start opens the playground, where leave-policy runs through a restart to an accepted file", async () => {
    const folder = temporaryFolder();
    const tiller = runTiller(["start"], { PORT: "0" }, folder);
    const [address] = await tiller.printed(/http:\/\/127\.0\.0\.1:\d+\/\S+/);
    const page = await openPage(address);
    page.setDefaultTimeout(60_000);
    const thread = page.getByRole("complementary", { name: "Thread" });
    await page.getByRole("main").getByText("Playback", { exact: true }).waitFor();
    expect(await page.locator(".examples strong").allTextContents()).toEqual(
      expect.arrayContaining(readdirSync("examples").map((name) => example(name).title)),
    );
    await screenshot(page, "playground-welcome");

    await page
      .getByRole("main")
      .getByRole("button", { name: example("leave-policy").title })
      .click();
    await button(thread, "Use your assumptions").waitFor();
    await screenshot(page, "playground-question");
    await button(thread, "Send the example’s answer").click();

    await button(thread, "Approve").waitFor();
    await screenshot(page, "playground-plan");

    await tiller.kill();
    await page.getByText("Tiller has stopped.").waitFor();
    await runTiller(["start"], { PORT: new URL(address).port }, folder).printed(/playground is open/);
    await page.getByText("Tiller has stopped.").waitFor({ state: "hidden" });
    await button(thread, "Approve").click();
    await button(thread, "Send back").waitFor();
    await button(thread, "Approve").waitFor();
    await screenshot(page, "playground-summary");
    await button(thread, "Approve").click();

    await button(thread, "Accept").waitFor();
    await page.getByText("Waiting for acceptance of the result").first().waitFor();
    await screenshot(page, "playground-result");
    await page.getByLabel("Acting as").selectOption({ label: "Teammate" });
    await button(thread, "Accept").click();
    await thread.getByText("not yours to make").waitFor();
    await button(thread, "Act as Requester").click();
    await button(thread, "Accept").click();
    await thread.getByText("accepted this.").waitFor();

    await button(thread, "Preview leave-policy.md").last().click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("dialog").getByRole("link", { name: "Download" }).click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toContain("Exactly 3 days needs only your manager.");
  });
});
