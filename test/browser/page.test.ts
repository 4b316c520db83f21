import type { Locator, Page } from "playwright-core";
import { describe, expect, it } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { lacksChromium, openPage, screenshot } from "../support/browser.js";
import { example, startPlayground } from "./small-app.js";

const press = (scope: Page | Locator, name: string) =>
  scope.getByRole("button", { name, exact: true }).click();

describe.skipIf(lacksChromium())("the playground's page", () => {
  it.each(["desktop", "phone"] as const)(
    "runs an example from the welcome to its file on a %s",
    async (screen) => {
      const { slack, heard, url } = await startPlayground();
      const page = await openPage(url, screen);
      const thread = page.getByRole("complementary", { name: "Thread" });
      const dialog = page.getByRole("dialog");
      await page.getByRole("main").getByText("Playback", { exact: true }).waitFor();
      await screenshot(page, `page-${screen}-welcome`);

      await page.getByRole("main").getByRole("button", { name: example.title }).click();
      await thread.getByRole("heading", { name: "Plan for the first stage" }).waitFor();
      await screenshot(page, `page-${screen}-thread`);
      await press(thread, "Send the example’s answer");
      await expect.poll(() => slack.thread(slack.messages()[0]!).map(textOf)).toContain(example.answer);

      await press(thread, "Reject");
      await dialog.getByLabel("Reason").fill("No");
      await dialog.getByLabel("Steps").selectOption("Write");
      await dialog.getByLabel("Reviewer").selectOption("Teammate");
      await dialog.getByLabel("Keep the brief").check();
      await press(dialog, "Send");
      await dialog.getByText("Say what should change.").waitFor();
      await screenshot(page, `page-${screen}-modal`);
      await dialog.getByLabel("Reason").fill("Too long");
      await press(dialog, "Send");
      await press(dialog, "Done");
      expect(heard.at(-1)).toMatchObject({
        Reason: { value: { value: "Too long" } },
        Steps: { value: { selected_options: [{ value: "write" }] } },
        Reviewer: { value: { selected_user: slack.people.teammate } },
        Depth: { value: { selected_option: { value: "quick" } } },
        Also: { value: { selected_options: [{ value: "keep the brief" }] } },
      });

      await press(thread, "Approve");
      await press(thread, "Preview handbook.md");
      await dialog.getByRole("cell", { name: "15 minutes" }).waitFor();
      await screenshot(page, `page-${screen}-file`);
      expect(await dialog.locator(".markdown :is(img, a)").count()).toBe(0);
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        dialog.getByRole("link", { name: "Download" }).click(),
      ]);
      expect(download.suggestedFilename()).toBe("handbook.md");
      expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);
    },
  );

  it("completes a mention, attaches a file, and edits and deletes the message", async () => {
    const { slack, heard, url } = await startPlayground();
    const page = await openPage(url);
    const main = page.getByRole("main");
    const box = main.getByLabel("Message #general");
    await box.fill("@Til");
    await box.press("Tab");
    await box.pressSequentially("<b>read</b>");
    await main
      .getByLabel("Files to attach")
      .setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("été") });
    await box.press("Enter");
    await page.getByRole("complementary").getByText("On it.").waitFor();
    expect(await main.getByRole("article").innerText()).toMatch(/@Tiller <b>read<\/b>[^]*👀 1/);
    expect(slack.contentOf(slack.messages()[0]!.files![0]!).toString()).toBe("été");

    const choose = async (item: string) => {
      await press(main, "More actions");
      await press(main, item);
    };
    await choose("Start a Tiller task");
    await expect.poll(() => heard).toEqual(["start_task"]);
    await choose("Edit message");
    expect(await main.getByLabel("Edit the message").inputValue()).toBe("@Tiller <b>read</b>");
    await main.getByLabel("Edit the message").fill("changed");
    await press(main, "Save");
    await main.getByText("(edited)").waitFor();
    await choose("Delete message");
    await press(page.getByRole("dialog"), "Delete");
    await main.getByText("This message was deleted.").waitFor();
  });

  it("shows each person their own, and acts as them", async () => {
    const { slack, heard, url } = await startPlayground();
    const page = await openPage(url);
    const thread = page.getByRole("complementary");
    for (const text of ["/tiller help", "/tiller Plan the offsite"]) {
      await page.getByLabel("Message #general").fill(text);
      await page.keyboard.press("Enter");
      await page.getByText("Only visible to you").waitFor();
    }
    await thread.getByLabel("Reply in the thread").fill("/tiller again");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("does not run commands in threads").waitFor();
    expect(await thread.getByLabel("Reply in the thread").inputValue()).toBe("/tiller again");
    slack.say({ user: slack.people.otherBot, blocks: [{ type: "section", fields: "not a list" }] });
    await page.getByText("The playground cannot show this message.").waitFor();
    slack.say({ user: slack.people.teammate, text: "Thanks, that helps :tada:" });
    await page.getByText("Thanks, that helps 🎉").waitFor();
    await screenshot(page, "page-desktop-busy");

    await page.getByLabel("Acting as").selectOption("Guest");
    await page.getByText("Only visible to you").waitFor({ state: "detached" });
    expect(await page.getByRole("button", { name: "leads" }).count()).toBe(0);
    await press(thread, "Cancel");
    await press(page.getByRole("dialog"), "Stop");
    await press(thread, "More options");
    await press(thread, "Pause");
    await press(page, "App Home");
    await page.getByText("Nothing for @Guest.").waitFor();
    await press(page, "Refresh");
    await expect.poll(() => heard).toEqual(["guest Cancel", "guest more", "guest Refresh"]);
  });
});
