import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";

function launchChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM_PATH ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("These tests need Chromium: put `chromium` on PATH, or set CHROMIUM_PATH.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A fresh tab on the service's console for each test, which fails on an uncaught error, a breach of the content
 * security policy, or a request to anywhere else.
 */
export function useConsole(service) {
  let browser;
  const faults = [];
  const tab = {
    page: undefined,
    open: (hash = "") => tab.page.goto(`${service.running.url}/#${hash}`),
    button: (name) => tab.page.getByRole("button", { name, exact: true }),
    link: (name) => tab.page.getByRole("link", { name, exact: true }),
    field: (name) => tab.page.getByLabel(name, { exact: true }),
    /** Waits until the elements that match hold this text between them. */
    shows: (selector, text) =>
      expect.poll(async () => (await tab.page.locator(selector).allInnerTexts()).join("\n")).toContain(text),
    isInView: (selector) =>
      tab.page.locator(selector).evaluate((part) => {
        const { top, bottom } = part.getBoundingClientRect();
        return bottom > 0 && top < innerHeight;
      }),
    /** What a screen reader is told of each card of the diagram. */
    cards: () => tab.page.locator(".card").evaluateAll((cards) => cards.map((card) => card.ariaLabel)),
  };

  beforeAll(async () => {
    browser = await launchChromium();
  });
  beforeEach(async () => {
    const context = await browser.newContext({ locale: "en-US" });
    context.setDefaultTimeout(15_000);
    context.on("weberror", (event) => faults.push(event.error().message));
    context.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
    context.on("request", (sent) => sent.url().startsWith("http://127.0.0.1:") || faults.push(sent.url()));
    tab.page = await context.newPage();
    tab.faults = faults;
  });
  afterEach(async () => {
    await tab.page.context().close();
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());
  return tab;
}
