import { expect, it } from "vitest";
import { gives, ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { agree, fileOf } from "./acts.js";
import { useConsole } from "./use-console.js";

const service = useService();
const tab = useConsole(service);

const press = (key) => tab.page.keyboard.press(key);
const type = (text) => tab.page.keyboard.insertText(text);
const hasFocus = (control) => control.evaluate((part) => part === document.activeElement);

/** Presses Tab until the control has the focus, and gives the number of presses. */
async function tabTo(control) {
  await tab.page.waitForSelector("main:not([inert])");
  await control.waitFor();
  let presses = 0;
  for (; !(await hasFocus(control)); presses++) {
    expect(presses, `${control} cannot be reached`).toBeLessThan(60);
    await press("Tab");
  }
  return presses;
}

async function pick(control) {
  await tabTo(control);
  await press("Enter");
}

it("writes, runs, approves and rates a chain", async () => {
  await tab.open("/new");
  await pick(tab.button("A draft that a person approves"));
  await tabTo(tab.field("Name"));
  await type("polite");
  await press("Enter");
  service.model.script("Dear Ada");
  await tabTo(tab.field("input"));
  await type("Hello");
  await press("Control+Enter");
  await pick(tab.button("Approve"));
  await tab.shows(".status", "succeeded");
  // The button that had the focus is gone, and Tab goes on from where it was.
  expect(await tabTo(tab.button("Good"))).toBe(1);
  await press("Space");
  await tab.shows("[aria-pressed=true]", "Good");

  await pick(tab.button("Comment"));
  await tab.page.locator("dialog").waitFor();
  await press("Escape");
  await expect.poll(() => hasFocus(tab.button("Comment"))).toBe(true);
});

it("uploads cases, runs a batch on them and deletes it", async () => {
  const chain = await service.define(gives({ output: "{{input}}" }));
  await tab.open("/datasets");
  await pick(tab.button("New data set"));
  await tabTo(tab.field("File"));
  const [chooser] = await Promise.all([tab.page.waitForEvent("filechooser"), press("Space")]);
  await chooser.setFiles(fileOf("echoes.csv", "input,expected\na,a\n"));
  await pick(tab.button("Upload"));
  await pick(tab.link("Run a batch"));
  await tabTo(tab.field("Chain"));
  await type(chain);
  await press("Enter");
  await tab.shows(".gauge", "1.00");
  await tab.button("Compare").waitFor();
  agree(tab);
  await pick(tab.button("Delete this batch"));
  await tab.shows("h1:focus", "Batches");
});

it("keeps the focus on a filter that is picked, and the page where it was scrolled to", async () => {
  ok(await service.run(gives({ output: "-" })));
  await tab.page.setViewportSize({ width: 400, height: 400 });
  await tab.open("/usage");
  await pick(tab.link("User"));
  await tab.shows("a[aria-current]:focus", "User");
  expect(await tab.isInView("a:focus")).toBe(true);
  await tab.open("/runs");
  await pick(tab.link("rated bad"));
  await tab.shows("a[aria-current]:focus", "rated bad");
});
