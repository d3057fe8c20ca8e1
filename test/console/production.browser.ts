import { describe, expect, it } from "vitest";
import { gives, ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { agree } from "./acts.js";
import { useConsole } from "./use-console.js";

const service = useService(() => ({ file: { models: { scripted: { price: { input: 1000, output: 2000 } } } } }));
const tab = useConsole(service);

const saying = (output) => gives({ output: `${output} {{input}}` });

describe("feedback", () => {
  it("rates an answer, keeps its remarks through a new rating, and makes it a case once", async () => {
    const { id } = ok(await service.run(await service.define(saying("Hello")), { input: "Ada" }));
    await tab.open(`/runs/${id}`);
    await tab.button("Comment").click();
    await tab.page.getByRole("textbox", { name: "Comment" }).fill("<i>Too</i> curt");
    await tab.field("Expected").fill("Good morning, Ada");
    await tab.button("Save").click();
    await tab.shows("[aria-pressed=true]", "Bad");
    await tab.button("Good").click();
    await tab.shows("[aria-pressed=true]", "Good");
    await tab.page.reload();
    await tab.shows(".feedback", "<i>Too</i> curt");
    const feedback = { score: 1, comment: "<i>Too</i> curt", expected: "Good morning, Ada" };
    expect((await service.get(`/v1/runs/${id}`)).feedback).toEqual(feedback);

    await tab.button("Add to a data set").click();
    await tab.field("Data set").fill("greetings");
    await tab.button("Add case").click();
    await tab.shows("#announcements", "Added to greetings");
    await tab.button("Add to a data set").click();
    await tab.button("Add case").click();
    await tab.shows("dialog .problem", id);
    const { data } = await service.get("/v1/datasets/greetings/cases");
    expect(data).toMatchObject([{ inputs: { input: "Ada" }, expected: "Good morning, Ada" }]);
  });

  it("is given in the chat, is there after a reload, and finds the run", async () => {
    const chain = await service.define(saying("Hello"));
    await tab.open(`/chains/${chain}/chat`);
    await tab.field("Message").fill("Grace");
    await tab.page.keyboard.press("Enter");
    await tab.button("Bad").click();
    await tab.shows("[aria-pressed=true]", "Bad");
    await tab.page.reload();
    await tab.shows("[aria-pressed=true]", "Bad");
    ok(await service.run(chain, { input: "Alan" }));
    await tab.open(`/chains/${chain}/runs`);
    await tab.link("rated bad").click();
    await expect.poll(() => tab.page.locator("td[data-title=Answer]").allInnerTexts()).toEqual(["Hello Grace"]);
  });
});

describe("an alias", () => {
  it("is made with a canary, which is then promoted", async () => {
    const chain = await service.define(saying("One"));
    await service.define(saying("Two"), chain);
    await tab.open(`/chains/${chain}/aliases`);
    await tab.button("New alias").click();
    await tab.field("Alias").fill("prod");
    await tab.field("Version").selectOption("1");
    await tab.field("Canary").selectOption("2");
    await tab.button("Save").click();
    await tab.shows("tbody", "Version 2 gets 10%");
    expect((await service.get(`/v1/chains/${chain}`)).aliases).toEqual({ prod: 1 });
    agree(tab);
    await tab.button("Promote (prod)").click();
    await tab.shows("td[data-title=Version]", "Version 2");
    expect(ok(await service.run(`${chain}@prod`, { input: "x" })).text).toBe("Two x");
  });

  it("breaks its callers only when told to, and is not moved from a page that is out of date", async () => {
    const chain = await service.define(saying("One"));
    await service.define(saying("{{name}}"), chain);
    const point = async (body) => ok(await service.send("PUT", `/v1/chains/${chain}/aliases/prod`, body));
    await point({ version: 1 });
    await tab.open(`/chains/${chain}/aliases`);
    await tab.button("Change (prod)").click();
    await tab.field("Version").selectOption("2");
    await tab.button("Save").click();
    await tab.shows("dialog .problem", "breaking_change");
    agree(tab);
    await tab.button("Save").click();
    await tab.shows("td[data-title=Version]", "Version 2");

    await point({ version: 1, force: true });
    await tab.button("Change (prod)").click();
    await tab.button("Save").click();
    await tab.shows("dialog .problem", "has changed since");
    expect((await service.get(`/v1/chains/${chain}`)).aliases).toEqual({ prod: 1 });
  });
});

it("charts usage by day, breaks it down, and keeps the runs of batches apart", async () => {
  service.model.always("Yes.");
  const chain = await service.define({ type: "llm" });
  for (const user of ["ada", "ada", "grace"]) ok(await service.run(chain, { input: "Well?" }, { user }));
  const batch = ok(await service.send("POST", "/v1/batches", { chain, cases: [{ input: "Well?" }] }));
  await service.get(`/v1/batches/${batch.id}?wait_ms=20000`);
  const totals = () => tab.page.locator(".total").allInnerTexts();

  await tab.open("/usage");
  await tab.link(chain).click();
  await expect.poll(async () => (await totals()).slice(0, 4)).toEqual(["3", "0.06", "45", "3"]);
  const days = tab.page.getByRole("img", { name: /^Runs by day/ }).locator("span");
  expect([await days.count(), await days.last().getAttribute("title")]).toEqual([
    30,
    expect.stringContaining("all: 3"),
  ]);
  await tab.link("User").click();
  await tab.shows("tbody tr:first-child", "ada\t2");
  await tab.link("Batches' runs").click();
  await expect.poll(async () => (await totals())[0]).toBe("1");
});
