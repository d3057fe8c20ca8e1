import { expect, it } from "vitest";
import { gives, ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { useConsole } from "./use-console.js";

const key = "a-key-that-is-long-enough";
const service = useService(() => ({ env: { CHAINYARD_API_KEY: key }, headers: { authorization: `Bearer ${key}` } }));
const tab = useConsole(service);

async function connect(typed = key) {
  await tab.field("Key").fill(typed);
  await tab.page.keyboard.press("Enter");
}

it("asks for a key until it is given a right one, and keeps it for the tab only", async () => {
  const name = await service.define({ type: "llm" });
  await tab.open(`/chains/${name}`);
  await connect("wrong");
  await tab.shows("dialog", "not one of this service's");
  await connect();
  await tab.shows("h1", name);
  await tab.page.reload();
  await tab.shows("h1", name);
  expect(JSON.stringify(await tab.page.context().storageState())).not.toContain(key);
  tab.page = await tab.page.context().newPage();
  await tab.open();
  await tab.button("Cancel").click();
  await tab.shows(".problem", "unauthorized");
});

it("shows the namespace that is entered", async () => {
  ok(await service.send("PUT", "/v1/chains/theirs", { type: "llm" }, { headers: { namespace: "team" } }));
  await tab.open();
  await tab.field("Namespace").fill("team");
  await connect();
  await tab.shows("tbody", "theirs");
  expect(await tab.page.locator("tbody tr").count()).toBe(1);
});

it("names the namespace of a key that is bound to one, and shows no draft of another", async () => {
  const name = await service.define({ type: "llm" });
  const inTeam = { headers: { namespace: "team" } };
  ok(await service.send("PUT", `/v1/chains/${name}`, { type: "llm", system: "The team's" }, inTeam));
  const made = ok(await service.send("POST", "/v1/keys", { name: "editor", scopes: ["read", "write"] }, inTeam));
  await tab.open(`/chains/${name}/edit`);
  await connect();
  await tab.field("Spec").fill("type: llm\nsystem: A draft");
  await tab.page.locator(".access").click();
  await connect(made.key);
  await tab.shows(".access", "team · editor");
  await expect.poll(() => tab.field("Spec").inputValue()).toContain("The team's");
});

it("gives the service's own words for a link that leads nowhere", async () => {
  await tab.open("/runs/missing");
  await connect();
  await tab.shows(".problem", 'There is no run "missing"');
  await tab.open("/chains/%E0%A4");
  await tab.shows(".problem", "invalid_request");
});

it("fits every page into a narrow window, with a name on every control", async () => {
  const steps = Array.from({ length: 8 }, () => gives({ output: "{{input}}" }));
  const name = await service.define({ type: "pipeline", steps, description: "long".repeat(60) });
  const { id } = ok(await service.run(name, { input: "wide".repeat(100) }));
  const long = "long".repeat(30);
  ok(await service.send("PUT", `/v1/datasets/${long}`, [{ input: long, expected: long }]));
  ok(await service.send("PUT", `/v1/knowledge/${long}`, {}));
  const batch = ok(await service.send("POST", "/v1/batches", { chain: name, dataset: long })).id;
  await service.get(`/v1/batches/${batch}?wait_ms=20000`);
  const measuring = [
    `/datasets/${long}`,
    "/batches/new",
    `/batches/${batch}`,
    `/batches/${batch}?against=${batch}&cases=all`,
  ];
  const others = ["/batches", "/optimizations/new", `/knowledge/${long}`, "/usage", "/keys"];
  await tab.page.setViewportSize({ width: 360, height: 700 });
  await tab.open();
  await connect();
  const tabs = ["run", "chat", "conversations", "spec", "edit", "runs", "versions", "aliases"].map(
    (each) => `/chains/${name}/${each}`,
  );
  for (const hash of ["/new", "/chains", "/runs", `/runs/${id}`, ...tabs, ...measuring, ...others]) {
    await tab.open(hash);
    await tab.page.waitForSelector("main:not([inert]) h1");
    expect(await tab.page.evaluate(() => document.documentElement.scrollWidth), hash).toBe(360);
    expect(await tab.page.locator("body").ariaSnapshot(), hash).not.toMatch(
      /- (button|link|textbox|combobox|checkbox)(:|$)/m,
    );
  }
});
