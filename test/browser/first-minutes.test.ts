import type { Locator } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacksChromium, openPage, screenshot } from "../support/browser.js";
import { temporaryFolder } from "../support/store.js";
import { example, nodeAndGitOnly, runTiller, unpaced } from "../support/tiller.js";

const button = (scope: Locator, name: string) => scope.getByRole("button", { name, exact: true });

async function openPlayground(screen: "desktop" | "phone") {
  const tiller = runTiller(["start"], { PORT: "0", PATH: nodeAndGitOnly(), ...unpaced }, temporaryFolder());
  const [address] = await tiller.printed(/http:\/\/127\.0\.0\.1:\d+\/\S+/);
  const page = await openPage(address, screen);
  page.setDefaultTimeout(90_000);
  onTestFinished(({ task }) => screenshot(page, `first-${screen}-end-of-${task.name.split(" ")[0]}`));
  const [main, thread] = [page.getByRole("main"), page.getByRole("complementary", { name: "Thread" })];
  return {
    page,
    main,
    thread,
    dialog: page.getByRole("dialog"),
    type: async (text: string, pane = main) => {
      await pane.getByRole("textbox").fill(text);
      await button(pane, "Send").click();
    },
    actAs: async (label: string) => {
      const menu = button(page.locator("body"), "Open the sidebar").filter({ visible: true });
      if (screen === "phone") await menu.click();
      await page.getByLabel("Acting as").selectOption({ label });
      if (screen === "phone")
        await page.getByLabel("Close the sidebar").click({ position: { x: 350, y: 300 } });
    },
  };
}

/** Nothing covers it, and no pane has scrolled it away. */
async function expectInView(element: Locator) {
  const isInView = () =>
    element.evaluate((node) => {
      const { left, top } = node.getBoundingClientRect();
      return node.contains(node.ownerDocument.elementFromPoint(left + 4, top + 6));
    });
  await expect.poll(isInView, { timeout: 20_000 }).toBe(true);
}

describe.skipIf(lacksChromium()).each(["desktop", "phone"] as const)("a newcomer on a %s", (screen) => {
  test("takes an example from a plain message to its result, and meets no dead end", async () => {
    const { page, main, thread, dialog, type } = await openPlayground(screen);
    await type(example("leave-approval").request);
    await page.getByRole("alert").getByText("#leave-app").waitFor();
    await type(example("lru-cache").request);
    await button(main, "Start a task from it").waitFor();
    expect(await main.locator(".examples button").count()).toBeGreaterThan(2);
    await screenshot(page, `first-${screen}-hint`);

    await button(main, "Start a task from it").click();
    const plan = thread
      .getByRole("article")
      .filter({ has: page.getByRole("button", { name: "Approve", exact: true }) });
    await button(thread, "Approve").waitFor();
    await expectInView(plan.locator("h3").first());
    await screenshot(page, `first-${screen}-plan`);
    const { height } = (await button(thread, "Approve").boundingBox())!;
    expect(height).toBeGreaterThanOrEqual(screen === "phone" ? 44 : 24);

    await button(thread, "Edit").click();
    const title = dialog.getByLabel("Title").first();
    await title.fill("");
    await dialog.locator(".dialog-body").evaluate((body) => body.scrollTo({ top: body.scrollHeight }));
    await button(dialog, "Save").click();
    await expectInView(dialog.getByRole("alert"));
    await screenshot(page, `first-${screen}-editor`);
    await title.fill("A step with a new name");
    const criteria = dialog.getByLabel("Criteria").first();
    const stored = await criteria.inputValue();
    await criteria.fill("It is short");
    await button(dialog, "Save").click();
    await expectInView(dialog.getByRole("alert").filter({ hasText: "Playback" }));
    await criteria.fill(stored);
    await button(dialog, "Save").click();
    await plan.getByText("A step with a new name").first().waitFor();
    const { json } = example("lru-cache").answers.find(({ role }) => role === "navigator-plan")!;
    await plan.getByText((json as { summary: string }).summary).waitFor();

    for (;;) {
      const next = await thread.getByRole("button", { name: /^(Approve|Accept)$/ }).elementHandle();
      if ((await next!.innerText()) === "Accept") break;
      await next!.click();
      await next!.waitForElementState("hidden");
    }
    await button(thread, "Request changes").click();
    await dialog.getByRole("textbox").fill("Shorter, please");
    await dialog.locator("footer [data-style=primary]").click();
    await expectInView(dialog.getByRole("alert").filter({ hasText: "Playback" }));
    await screenshot(page, `first-${screen}-changes`);
    await page.keyboard.press("Escape");
    await button(thread, "Accept").click();
    await button(thread, "Accept").waitFor({ state: "hidden" });
  });

  test("keeps their place, their person and their dialog, and sees each answer", async () => {
    const { page, main, thread, dialog, type, actAs } = await openPlayground(screen);
    await main.getByRole("button", { name: example("leave-policy").title }).dblclick();
    await button(thread, "Send the example’s answer").waitFor();

    // The answer comes from a second page, so that the status card changes under the open dialog.
    await button(thread, "Cancel").first().click();
    const other = await page.context().browser()!.newPage();
    await other.goto(page.url());
    await button(other.locator("body"), "Send the example’s answer").click();
    await button(thread, "Approve").waitFor({ state: "attached" });
    await button(dialog, "Keep it").click();

    await thread.getByRole("log").evaluate((log) => log.scrollTo({ top: 0 }));
    await type("Thinking about it", thread);
    await thread.getByText("Thinking about it").waitFor();
    await expectInView(thread.getByRole("article").last().locator(".message-body"));

    await actAs("Teammate");
    await page.reload();
    await thread.getByText("as Teammate").waitFor();
    await button(thread, "Close the thread").click();
    expect(await button(main, "Pause").count()).toBe(1);
    await button(main, "Pause").click();
    await expectInView(main.getByText("not yours to make"));
    await screenshot(page, `first-${screen}-refusal`);
    await page.goBack();
    await thread.waitFor();
  });
});
