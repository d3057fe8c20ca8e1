import { readFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { gives, ok, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { agree, fileOf, loseNextReply } from "./acts.js";
import { useConsole } from "./use-console.js";

const service = useService();
const tab = useConsole(service);

const colours = "input,expected\nsky,blue\ngrass,green\n<b>coal</b>,black\n";
const echo = { type: "llm", prompt: "{{input}}" };
const storeCases = async (name, text = colours) => ok(await service.send("PUT", `/v1/datasets/${name}`, text)).name;
const batchesOf = async (chain) => (await service.get("/v1/batches")).data.filter((each) => each.chain?.name === chain);

async function runBatch(body) {
  const { id } = ok(await service.send("POST", "/v1/batches", body));
  return service.get(`/v1/batches/${id}?wait_ms=20000`);
}

describe("a data set", () => {
  it("is uploaded under its file's name, shown as text, and keeps its versions", async () => {
    await tab.open("/datasets");
    await tab.button("New data set").click();
    await tab.field("File").setInputFiles(fileOf("my colours.csv", colours));
    await tab.button("Upload").click();
    await tab.shows("h1", "my-colours");
    await tab.shows("tbody", "<b>coal</b>");

    await tab.button("New version").click();
    await tab.field("File").setInputFiles(fileOf("more.csv", "input,expected\nsnow,white\n"));
    await tab.field("Add its cases to those of the latest version").check();
    await tab.button("Upload").click();
    await tab.shows("tbody", "snow");
    await tab.link("v1 · 3 cases").click();
    await tab.shows("h1", "version 1");
    expect(await tab.page.locator("tbody tr").count()).toBe(3);

    agree(tab);
    await tab.button('Delete the data set "my-colours"').click();
    await tab.shows("h1", "Data sets");
    expect((await service.send("GET", "/v1/datasets/my-colours")).status).toBe(404);
  });

  it("does not get the same cases twice after a lost reply", async () => {
    await tab.open(`/datasets/${await storeCases("twice")}`);
    await tab.button("New version").click();
    await tab.field("File").setInputFiles(fileOf("more.csv", "input,expected\nsnow,white\n"));
    await tab.field("Add its cases to those of the latest version").check();
    await loseNextReply(tab, "**/cases");
    await tab.button("Upload").click();
    await tab.shows("dialog .problem", "cannot be reached");
    const asked = tab.page.waitForEvent("dialog").then((question) => question.dismiss());
    await Promise.all([asked, tab.button("Upload").click()]);
    await tab.page.locator("dialog").waitFor({ state: "detached" });
    expect((await service.get("/v1/datasets/twice")).cases).toBe(4);
  });

  it("with a bad row is refused with its line, and the dialog stays", async () => {
    await tab.open("/datasets");
    await tab.button("New data set").click();
    await tab.field("File").setInputFiles(fileOf("bad.jsonl", '{"inputs": {"input": "a"}}\n{"inputs": \n'));
    await tab.button("Upload").click();
    await tab.shows("dialog .problem", "ine 2");
  });
});

describe("a batch", () => {
  it("starts once, on a double click and after a lost reply", async () => {
    const chain = await service.define(gives({ output: "{{input}}" }));
    await tab.open(`/datasets/${await storeCases("once")}`);
    await tab.link("Run a batch").click();
    await tab.field("Chain").fill(chain);
    await loseNextReply(tab, "**/v1/batches");
    await tab.button("Start batch").dblclick();
    await tab.shows(".problem", "cannot be reached");
    await tab.button("Start batch").dblclick();
    await tab.shows("main", "3 of 3 cases");
    expect(await batchesOf(chain)).toHaveLength(1);
  });

  it("shows its progress as it runs, then its score with an interval, and gives its results as a file", async () => {
    let answerLast;
    const last = new Promise((resolve) => {
      answerLast = resolve;
    });
    service.model.script("blue", "red", () => last);
    const body = { chain: await service.define(echo), dataset: await storeCases("live"), concurrency: 1 };
    const { id } = ok(await service.send("POST", "/v1/batches", body));
    await tab.open(`/batches/${id}`);
    await tab.shows(".progress", "2 of 3 cases");
    await tab.shows(".gauge", "0.50");
    answerLast("black");
    await tab.shows("[role=status]", "succeeded");
    const { low, high } = (await service.get(`/v1/batches/${id}`)).scores.match;
    await tab.shows(".gauge", `0.67\n${low.toFixed(2)} to ${high.toFixed(2)}`);
    await tab.shows("tbody tr:nth-child(3)", "match 1.00");
    const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.button("Download CSV").click()]);
    expect(await readFile(await download.path(), "utf8")).toContain("grass");
  });

  it("is cancelled, and then retried once though the reply is lost", async () => {
    service.model.script(hang);
    const body = { chain: await service.define(echo), cases: [{ input: "sky" }] };
    const { id } = ok(await service.send("POST", "/v1/batches", body));
    await until(() => service.model.calls.length === 1);
    await tab.open(`/batches/${id}`);
    await tab.button("Cancel batch").click();
    await tab.button("Retry").click();
    service.model.script(errorReply(400));
    await loseNextReply(tab, "**/retry");
    await tab.button("Retry cases").click();
    await tab.shows("dialog .problem", "cannot be reached");
    await service.get(`/v1/batches/${id}?wait_ms=20000`);
    await tab.button("Retry cases").click();
    await tab.shows(".progress", "of which 1 failed");
    expect(service.model.calls).toHaveLength(2);
  });
});

describe("two batches", () => {
  const answering = (sky, grass) => gives({ output: `{{ input == 'sky' ? '${sky}' : '${grass}' }}` });

  it("stand side by side, with the change and both answers of each case that got worse", async () => {
    const chain = await service.define(answering("blue", "brown"));
    const before = await runBatch({ chain, dataset: await storeCases("paired") });
    await service.define(answering("grey", "green"), chain);
    await tab.open(`/batches/${before.id}`);
    await tab.link("Use as baseline").click();
    await tab.button("Start batch").click();
    await tab.shows(".score", "Within chance: 1 better, 1 worse");
    await tab.link("Side by side with its baseline").click();
    await tab.shows("td[data-title=Before]", "blue");
    await tab.shows("td[data-title=After]", "grey");
    expect(await tab.page.locator("tbody tr").count()).toBe(1);
    await tab.link("1 better").click();
    await tab.shows("td[data-title=Before]", "brown");
  });

  it("are paired by their inputs, where neither is the other's baseline and the rows have moved", async () => {
    const chain = await service.define(answering("blue", "green"));
    const before = await runBatch({ chain, dataset: await storeCases("moved") });
    await storeCases("moved", "input,expected\nsnow,white\ngrass,green\nsky,blue\n");
    const after = await runBatch({ chain: answering("grey", "green"), dataset: "moved" });
    await tab.open(`/batches/${after.id}`);
    await tab.button("Compare").click();
    await tab.field("Batch").selectOption(before.id);
    await tab.button("Show side by side").click();
    await tab.shows(".filters", "2 in both");
    expect(await tab.page.locator("td[data-title=Inputs]").allInnerTexts()).toEqual(["input sky"]);
  });
});
