import { describe, expect, it } from "vitest";
import { gives, ok, until } from "../support/client.js";
import { chunk, done, hang, openStream } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { useConsole } from "./use-console.js";

const service = useService(() => ({ file: { models: { scripted: { price: { input: 1000, output: 2000 } } } } }));
const tab = useConsole(service);

const llm = { type: "llm" };
const desks = {
  type: "choice",
  choices: { billing: { ...llm, system: "Be exact." }, other: gives({ output: "Later." }) },
};
const review = { type: "approval", message: "Refund?", outputs: { amount: { type: "integer", maximum: 50 } } };
const refund = { type: "pipeline", steps: [review, gives({ output: "Paid {{amount}}" })] };

async function runFromForm(spec, inputs = {}) {
  await tab.open(`/chains/${await service.define(spec)}`);
  for (const [name, text] of Object.entries(inputs)) await tab.field(name).fill(text);
  await tab.button("Run").click();
}

describe("the form", () => {
  it("sends each input as its schema's type, with the vars that the spec reads", async () => {
    const inputs = {
      count: { type: "integer" },
      tags: { type: "array" },
      tone: { enum: ["dry", "warm"], default: "warm" },
      loud: { type: "boolean", default: false },
      loose: {},
    };
    const spec = gives({ output: "{{ json([count, tags, tone, loud, loose, vars.?shop.orValue('')]) }}" }, { inputs });
    await runFromForm(spec, { count: "3", tags: '["a"]', loose: "42", shop: "north" });
    await tab.shows(".answer", '[3,["a"],"warm",false,"42","north"]');
    await tab.field("Read loose as JSON").check();
    await tab.button("Run").click();
    await tab.shows(".answer", 'false,42,"north"]');
  });

  it("keeps the digits of an integer past 2^53, from the form to the outputs", async () => {
    const spec = gives({ output: "done", next: "{{n + 1}}" }, { inputs: { n: { type: "integer" } } });
    await runFromForm(spec, { n: "7300000000000000123" });
    await expect.poll(() => tab.page.locator("body").textContent()).toContain("7300000000000000124");
  });

  it("keeps its inputs through Back and a reload, and shows those of a run that is linked to", async () => {
    const name = await service.define(gives({ output: "{{input}} {{vars.shop}}" }));
    const typed = async () => [await tab.field("input").inputValue(), await tab.field("shop").inputValue()];
    const { id } = ok(await service.run(name, { input: "Linked" }, { vars: { shop: "south" } }));
    await tab.open(`/chains/${name}?run=${id}`);
    expect(await typed()).toEqual(["Linked", "south"]);
    await tab.field("input").fill("Typed");
    await tab.link("Runs").click();
    await tab.shows("h1", "Runs");
    await tab.page.goBack();
    expect(await typed()).toEqual(["Typed", "south"]);
    await tab.page.reload();
    expect(await typed()).toEqual(["Typed", "south"]);
  });

  it("uploads a file for an input that is one, and keeps it through a reload", async () => {
    await tab.open(`/chains/${await service.define({ type: "read" })}`);
    await tab
      .field("input")
      .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("From a file") });
    await tab.button("Remove a.txt").waitFor();
    await tab.page.reload();
    await tab.button("Run").click();
    await tab.shows(".answer", "From a file");
  });

  it("folds many optional inputs away, and opens them for one that is refused", async () => {
    const inputs = Object.fromEntries([..."abcd"].map((name) => [name, { type: "integer", minimum: 0, default: 0 }]));
    await tab.open(`/chains/${await service.define(gives({ output: "{{a}}" }, { inputs }))}`);
    await tab.page.getByText("More options").click();
    await tab.field("d").fill("-1");
    await tab.page.getByText("More options").click();
    expect(await tab.field("d").isVisible()).toBe(false);
    await tab.button("Run").click();
    await expect.poll(() => tab.field("d").isVisible()).toBe(true);
  });

  it("marks the field that cannot be read, or that the service refuses", async () => {
    await runFromForm(gives({ output: "{{n}}" }, { inputs: { n: { type: "integer", maximum: 5 } } }), { n: "many" });
    await tab.shows(".fault", "must be a number");
    await tab.field("n").fill("9");
    await tab.button("Run").click();
    await tab.shows(".fault", "5");
    await tab.shows(".problem", "invalid_input");
  });
});

describe("a run", () => {
  it("streams its answer and lights its branch while it runs, also after a reload", async () => {
    let stream;
    service.model.script({ choice: "billing" }, (_, response) => {
      stream = response;
      openStream(response, chunk("One moment"));
    });
    await runFromForm(desks, { input: "Charged twice" });
    const live = ["choice: entered", "billing, llm: running", "other, transform: not reached"];
    await tab.shows(".answer", "One moment");
    await expect.poll(tab.cards).toEqual(live);
    await tab.page.reload();
    await expect.poll(tab.cards).toEqual(live);
    stream.end(chunk(", please.") + chunk({}, "stop") + done);
    await tab.shows(".answer", "One moment, please.");
    await expect.poll(tab.cards).toContain("billing, llm: succeeded");
  });

  it("shows a call's prompt, reply, tokens and cost when its card is picked by keyboard", async () => {
    service.model.script({ choice: "billing" }, "Refunded.");
    const { id } = ok(await service.run(await service.define(desks), { input: "Charged twice" }));
    await tab.open(`/runs/${id}`);
    await tab.shows(".waterfall", "billing");
    await tab.button("billing, llm: succeeded").press("Enter");
    for (const text of ["Be exact.", "Charged twice", "Refunded.", "10 → 5 tokens", "cost 0.02"])
      await tab.shows(".detail", text);
    await tab.shows(".heading", "cost 0.04");
  });

  it("lights a fallback, and shows a failure with its code and its step", async () => {
    const failing = (name) => ({ type: "fail", name, message: `No ${name}` });
    await runFromForm({
      type: "pipeline",
      steps: [{ ...failing("stock"), fallback: gives({ output: "-" }) }, failing("luck")],
    });
    await tab.shows(".problem", "chain_failed at /luck");
    await expect
      .poll(tab.cards)
      .toEqual(["stock, fail: failed", "on failure, transform: succeeded", "luck, fail: failed"]);
  });

  it("shows a model's markup as text, and the browser refuses to make HTML of any string", async () => {
    const markup = '<img src="x" onerror="document.title=1"><b id="made">bold</b>';
    service.model.script(markup);
    await runFromForm({ ...llm, name: markup.slice(-21, -4), description: markup }, { input: markup });
    await tab.shows(".answer", markup);
    await tab.page.locator(".waterfall summary").first().click();
    await tab.shows(".reply", markup);
    expect(await tab.page.locator("main img, #made").count()).toBe(0);
    await expect(tab.page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<i>"))).rejects.toThrow(
      /TrustedHTML/,
    );
    await until(() => tab.faults.splice(0).length > 0);
  });

  it("is found again once a service that could not be reached is back", async () => {
    const { id } = ok(await service.run(gives({ output: "Still here" })));
    await tab.page.route("**/events", (route) => route.abort());
    await tab.open(`/runs/${id}`);
    await tab.shows(".problem", "cannot be reached");
    await tab.page.unrouteAll();
    await tab.shows(".waterfall", "transform");
    expect(await tab.page.locator(".problem").count()).toBe(0);
  });

  it("can be cancelled, down to the model call", async () => {
    service.model.script(hang);
    await runFromForm(llm, { input: "Hello" });
    await until(() => service.model.calls.length === 1);
    await tab.button("Cancel run").click();
    await tab.shows(".status", "cancelled");
    await until(() => service.model.calls[0].hungUp);
  });

  it("is approved with the form of its outputs, which keeps a refused value", async () => {
    await runFromForm(refund);
    const approval = tab.page.getByRole("form", { name: "Approval at /0" });
    await approval.getByLabel("amount").fill("80");
    await tab.button("Approve").click();
    await tab.shows(".approval .fault", "50");
    expect(await approval.getByLabel("amount").inputValue()).toBe("80");
    await approval.getByLabel("amount").fill("40");
    await tab.button("Approve").click();
    await tab.shows(".answer", "Paid 40");
  });

  it("is not approved with prefilled text that the person has cleared", async () => {
    await runFromForm({ ...review, outputs: { note: { type: "string" } }, with: { note: "A rash promise" } });
    await tab.field("note").fill("");
    await tab.button("Approve").click();
    await tab.page.getByText("Outputs", { exact: true }).click();
    await tab.shows(".text", '"note": ""');
  });

  it("is found among the waiting runs, and rejected", async () => {
    const { id } = ok(await service.run(refund));
    await tab.open("/runs");
    await tab.link("waiting").click();
    await expect.poll(() => tab.page.locator("tbody tr").count()).toBe(1);
    await tab.link(id.slice(-8)).click();
    await tab.button("Reject").click();
    await tab.shows(".problem", "rejected at /0");
  });

  it("is replayed offline, and says how another version diverges", async () => {
    service.model.script("Hi.");
    const name = await service.define(llm);
    const { id } = ok(await service.run(name, { input: "Hello" }));
    await service.define({ ...llm, system: "Be rude." }, name);
    await tab.open(`/runs/${id}`);
    await tab.field("Offline: make no call").check();
    await tab.button("Replay").click();
    await tab.shows(".facts", `Replay of ${id.slice(-8)}`);
    await tab.shows(".notice", "matched");
    await tab.field("Version to replay on").selectOption("Version 2");
    await tab.field("Offline: make no call").check();
    await tab.button("Replay").click();
    await tab.shows(".problem", "replay_diverged");
  });

  it("shows a question to the user, and takes the reply", async () => {
    await runFromForm({
      type: "pipeline",
      steps: [{ type: "ask", message: "Which order?" }, gives({ output: "Found {{input}}" })],
    });
    await tab.shows(".answer", "Which order?");
    await tab.field("Reply").fill("A17");
    await tab.button("Send reply").click();
    await tab.shows(".answer", "Found A17");
  });

  it("shows a long trace a part at a time", async () => {
    const spec = { type: "map", over: "{{items}}", max_items: 1100, chain: gives({ output: "{{input}}" }) };
    const { id } = ok(await service.run(spec, { items: Array(1100).fill(0) }));
    await tab.open(`/runs/${id}`);
    for (let times = 0; times < 3; times++) await tab.button("Show more steps").click();
    expect(await tab.page.locator(".waterfall details").count()).toBe(1101);
  });
});
