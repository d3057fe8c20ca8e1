import { describe, expect, it } from "vitest";
import { gives, ok, until } from "../support/client.js";
import { chunk, done, errorReply, hang, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { useConsole } from "./use-console.js";

const service = useService();
const tab = useConsole(service);

const llm = { type: "llm" };
const said = () => tab.page.locator(".said.user, .said .answer").allInnerTexts();
const rows = () => tab.page.locator(".waterfall .name b").allInnerTexts();
const weather = gives({ output: "Rain in {{city}}" }, { description: "The weather" });
const agent = (more) => ({ type: "orchestrator", tools: { weather }, ...more });
const plan = (city) => ({ thought: `Look up ${city}.`, actions: [{ id: city, tool: "weather", inputs: { city } }] });

async function chatWith(spec) {
  await tab.open(`/chains/${await service.define(spec)}/chat`);
}

async function say(text) {
  await tab.field("Message").fill(text);
  await tab.page.keyboard.press("Enter");
  await tab.shows(".said.user", text);
}

describe("a chat", () => {
  it("goes on with its history and its vars in another tab", async () => {
    service.model.script("Hello, Ada.", "You are Ada.");
    await chatWith({ ...llm, system: "Shop: {{ vars.?shop.orValue('none') }}" });
    await tab.field("shop").fill("north");
    await say("I am Ada");
    await tab.shows('.answer[aria-busy="false"]', "Hello, Ada.");
    const address = tab.page.url();
    tab.page = await tab.page.context().newPage();
    await tab.page.goto(address);
    await say("Who am I?");
    await tab.shows(".chat", "You are Ada.");
    expect(service.model.calls[1].text).toBe("Shop: north\nI am Ada\nHello, Ada.\nWho am I?");
    await tab.link("New conversation").click();
    await expect.poll(said).toEqual([]);
  });

  it("keeps a turn that runs or has failed through a reload, and retries it", async () => {
    service.model.script(hang, "At last.");
    await chatWith(llm);
    await say("Anyone?");
    await until(() => service.model.calls.length === 1);
    await tab.page.reload();
    await tab.shows(".said.user", "Anyone?");
    await tab.button("Cancel run").click();
    await tab.shows(".problem", "cancelled");
    await tab.page.reload();
    await tab.button("Retry").click();
    await tab.shows(".answer", "At last.");
    await tab.page.reload();
    await expect.poll(said).toEqual(["Anyone?", "", "Anyone?", "At last."]);
  });

  it("takes the next message as the reply to a question, before and after a reload", async () => {
    const ask = (message) => ({ type: "ask", message });
    await chatWith({
      type: "pipeline",
      steps: [ask("Which order?"), ask("Sure?"), gives({ output: "Said {{input}}" })],
    });
    await say("Refund me");
    await tab.shows('.answer[aria-busy="false"]', "Which order?");
    await say("A17");
    await expect.poll(said).toEqual(["Refund me", "Which order?", "A17", "Sure?"]);
    await tab.page.reload();
    await tab.button("Cancel run").waitFor();
    await say("Yes");
    await expect.poll(said).toEqual(["Refund me", "Which order?", "A17", "Sure?", "Yes", "Said Yes"]);
  });

  it("shows the tools that a turn called, also after a reload", async () => {
    const call = { index: 0, id: "c1", type: "function", function: { name: "weather", arguments: '{"city":"Oslo"}' } };
    service.model.script(streamReply(chunk({ tool_calls: [call] }), chunk({}, "tool_calls"), done), "Take a coat.");
    await chatWith(agent({ planner: "native" }));
    await say("Oslo?");
    await tab.shows(".tools", 'weather(city: "Oslo")');
    await expect.poll(tab.cards).toContain("respond: succeeded");
    await tab.page.reload();
    await tab.page.locator(".tools summary").click();
    await tab.shows(".tools .text", "Rain in Oslo");
  });

  it("sends attached files with a message, and shows them after a reload", async () => {
    service.model.script("It says 30 days.");
    await chatWith(llm);
    const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await tab.page
      .locator("[type=file]")
      .setInputFiles([file("terms.txt", "Returns take 30 days."), file("no.txt", "Wrong")]);
    await tab.button("Remove no.txt").click();
    await say("What does it say?");
    await tab.shows('.answer[aria-busy="false"]', "It says 30 days.");
    expect(JSON.stringify(service.model.calls[0].body)).toContain("Returns take 30 days.");
    await tab.page.reload();
    await expect.poll(() => tab.page.locator(".file").allTextContents()).toEqual(["terms.txt1 kB"]);
  });

  it("opens the passage that an answer cites", async () => {
    service.model.embed(() => [1, 0]);
    ok(await service.send("PUT", "/v1/knowledge/rules", {}));
    const asText = { headers: { "content-type": "text/plain" } };
    ok(await service.send("PUT", "/v1/knowledge/rules/documents/returns", "Returns take 30 days.", asText));
    service.model.script("A month [1], not [7].");
    await chatWith({ type: "retrieval_qa", knowledge: ["rules"] });
    await say("How long do returns take?");
    await tab.button("Passage 1").waitFor();
    await tab.page.reload();
    await tab.button("Passage 1").click();
    await tab.shows(".sources .text", "Returns take 30 days.");
    expect(await tab.page.locator(".citation").count()).toBe(1);
  });
});

describe("an orchestrator's run", () => {
  async function openRun(spec, options = {}) {
    const { body } = await service.run(await service.define(spec), { input: "Where to?" }, options);
    await tab.open(`/runs/${body.run_id ?? body.id}`);
  }

  it("does not light a response that a tool's direct result made needless", async () => {
    service.model.script(plan("Oslo"));
    await openRun(agent({ return_direct: ["weather"] }));
    await expect
      .poll(tab.cards)
      .toEqual(["plan, react: succeeded", "weather, transform: succeeded", "respond: not reached"]);
  });

  it("does not blame the plan for a response that the budget refuses", async () => {
    service.model.script({ ...plan("Oslo"), done: true });
    await openRun(agent(), { budget: { max_model_calls: 1 } });
    await expect.poll(tab.cards).toContain("respond: failed");
  });

  it("blames a responder that fails, and shows each plan before the tools that it ran", async () => {
    service.model.script(plan("Oslo"), { ...plan("Rome"), done: true }, errorReply(400));
    await openRun(agent());
    await expect
      .poll(tab.cards)
      .toEqual(["plan, react: succeeded", "weather, transform: succeeded", "respond: failed"]);
    expect((await rows()).slice(1)).toEqual(["plan 1", "weather", "plan 2", "weather", "respond"]);
    await tab.page.getByText("plan 2").click();
    await tab.shows(".detail", "Look up Rome.");
    await tab.shows(".detail", 'Rome: weather(city: "Rome")');
  });
});

it("searches and pages conversations, and Back finds the list as it was", async () => {
  const name = await service.define(gives({ output: "{{input}}" }));
  for (let number = 1; number <= 55; number++) ok(await service.chat(name, `Parcel ${number}!`));
  await tab.open(`/chains/${name}/conversations`);
  await tab.button("Show more").click();
  await tab.link("Parcel 2!").click();
  await tab.shows(".said.user", "Parcel 2!");
  await tab.page.goBack();
  await tab.shows("a:focus", "Parcel 2!");
  expect(await tab.isInView("a:focus")).toBe(true);
  await tab.field("Search conversations").fill("parcel 41!");
  await expect.poll(() => tab.page.locator("tbody a").allInnerTexts()).toEqual(["Parcel 41!"]);
  await tab.page.reload();
  await expect.poll(() => tab.page.locator("tbody a").allInnerTexts()).toEqual(["Parcel 41!"]);
});
