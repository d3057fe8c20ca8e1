import { describe, expect, it } from "vitest";
import { templates } from "../../console/editor/templates.js";
import { gives } from "../support/client.js";
import { useService } from "../support/service.js";
import { useConsole } from "./use-console.js";

const service = useService();
const tab = useConsole(service);

const spec = () => tab.field("Spec");
const selected = () => spec().evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd));
const unsaved = "# Not saved yet\ntype: llm\nprompt: Sing of {{ input }}\n";

describe("the editor", () => {
  it.each([
    ["YAML", "type: pipeline\nsteps:\n  - type: llm\n  - type: llm\n    promt: Hi\n", 5, "promt: Hi"],
    ["JSON", '{\n "type": "parallel",\n "branches": {"a/b": {\n  "type": "lmm"}}\n}', 4, '"type": "lmm"}}'],
    ["a block of text", "type: llm\nprompt: |\n  One\n\n  Two {{ 1 + }}\n  Three\n", 5, "Two {{ 1 + }}"],
    ["folded text", "type: llm\nprompt: >\n  One\n  two\n  {{ 1 + }}\n  three\n", 5, "{{ 1 + }}"],
    ["a name in a block", "type: llm\nprompt: |\n  One\n  {{ steps.gone.output }}\n", 4, "{{ steps.gone.output }}"],
    ["text that does not parse", "type: llm\nprompt: a\nprompt: b\n", 3, "prompt: b"],
  ])("shows an error in %s at its line, and leads there", async (_, text, line, source) => {
    await tab.open("/new");
    await spec().fill(text);
    await tab.shows(".backdrop > .error", source);
    await tab.page.getByRole("button", { name: new RegExp(`^Line ${line} `) }).click();
    expect(await selected()).toBe(source);
  });

  it("saves a chain from each template", async () => {
    for (const [index, title] of Object.keys(templates).entries()) {
      await tab.open("/new");
      await tab.button(title).click();
      await tab.field("Name").fill(`template-${index}`);
      await tab.button("Save").click();
      await tab.shows("h1", `template-${index}`);
    }
    await tab.link("Chains").click();
    await tab.shows("tbody", "Answers three times");
  });

  it("stores an edit as the next version, and still shows the first", async () => {
    const name = await service.define(gives({ output: "yes", n: "1.0" }));
    await tab.open(`/chains/${name}/edit`);
    await spec().fill((await spec().inputValue()).replace("yes", "no"));
    await spec().press("Control+s");
    await tab.shows("h1", "version 2");
    expect((await service.get(`/v1/chains/${name}`)).spec).toEqual(gives({ output: "no", n: "1.0" }));
    await tab.link("versions").click();
    await tab.link("Version 1").click();
    await tab.shows("h1", "version 1");
    await tab.shows(".spec", "output: 'yes'");
    await tab.shows("del", "yes");
    await tab.shows("ins", "no");
    await tab.link("run").click();
    await tab.page.locator(".card").click();
    await expect.poll(selected).toBe("type: transform");
    expect(await spec().inputValue()).toContain("yes");
  });

  it("asks before a new chain takes the name of another", async () => {
    const name = await service.define({ type: "llm" });
    await tab.open("/new");
    await tab.field("Name").fill(name);
    await tab.button("Save").click();
    await tab.shows(".notice", "exists already");
    expect((await service.get(`/v1/chains/${name}`)).version).toBe(1);
  });

  it.each(["my chain", ".."])("says which characters a name may have, given %s", async (name) => {
    await tab.open("/new");
    await tab.field("Name").fill(name);
    await tab.button("Save").click();
    await tab.shows(".problem", "digits, dots, dashes or underscores");
  });

  it("says when nothing has changed, with an integer past 2^53 as it was", async () => {
    const name = await service.define('{"type": "transform", "output": {"id": 7300000000000000123, "s": "0o17"}}');
    await tab.open(`/chains/${name}/edit`);
    expect(await spec().inputValue()).toContain("id: 7300000000000000123\n");
    await spec().press("Control+s");
    await tab.shows("#announcements", "No changes");
  });

  it("shows why saving failed at the end of a long spec, and stays there", async () => {
    await tab.open(`/chains/${await service.define({ type: "llm" })}/edit`);
    await spec().fill(`type: llm\n${"# More\n".repeat(200)}promt: Hi`);
    await tab.page.getByRole("button", { name: /^Line 202/ }).click();
    await tab.page.keyboard.press("Control+s");
    await tab.shows(".source .problem", "promt");
    expect(await tab.isInView(".source .problem")).toBe(true);
    expect(await tab.isInView(".backdrop > :last-child")).toBe(true);
  });

  it("draws every kind that holds chains, and a spec that is half-written", async () => {
    const leaf = (name) => ({ type: "llm", name });
    const steps = [
      { type: "choice", picker: leaf("picker"), choices: { left: leaf(), right: { type: "ref", chain: "other@2" } } },
      { type: "parallel", branches: { one: { type: "map", over: "{{xs}}", chain: leaf("item") } } },
      { type: "loop", until: "{{ok}}", chain: { ...leaf("round"), fallback: leaf() } },
      { type: "comparison", attempts: 2, strategy: "vote" },
      { type: "orchestrator", tools: { search: { type: "fetch" } } },
      { type: "pipeline", steps: 7 },
      null,
    ];
    await tab.open("/new");
    await spec().fill(JSON.stringify({ type: "pipeline", steps }));
    const expected =
      "picker, llm|choice|left, llm|right, ref · other@2|parallel|item, llm|round, llm|on failure, llm|" +
      "attempt 1|attempt 2|comparison, vote|plan, react|search, fetch|respond|pipeline|no type";
    await expect.poll(tab.cards).toEqual(expected.split("|"));
    const boxes = await tab.page
      .locator(".card")
      .evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().toJSON()));
    const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);
  });
});

describe("an unsaved spec", () => {
  async function edit(text) {
    const name = await service.define({ type: "llm" });
    await tab.open(`/chains/${name}/edit`);
    await spec().fill(text);
    return name;
  }

  it("survives a refusal and a service that cannot be reached", async () => {
    await edit("type: lmm");
    await tab.button("Save").click();
    await tab.shows(".source .problem", "/type");
    await spec().fill(unsaved);
    await tab.page.context().setOffline(true);
    await tab.button("Save").click();
    await tab.shows(".source .problem", "cannot be reached");
    expect(await spec().inputValue()).toBe(unsaved);
    await tab.page.context().setOffline(false);
    await tab.button("Save").click();
    await tab.shows("h1", "version 2");
  });

  it("survives a reload, a navigation, a closed tab and the chain's deletion", async () => {
    const name = await edit(unsaved);
    await tab.page.reload();
    expect(await spec().inputValue()).toBe(unsaved);
    await tab.link("Runs").click();
    await tab.shows("h1", "Runs");
    await tab.page.goBack();
    expect(await spec().inputValue()).toBe(unsaved);
    await service.send("DELETE", `/v1/chains/${name}`);
    const first = tab.page;
    tab.page = await first.context().newPage();
    await first.close();
    await tab.open(`/chains/${name}/edit`);
    expect(await spec().inputValue()).toBe(unsaved);
  });

  it("is not saved over a newer version until the person has seen what that undoes", async () => {
    const name = await edit(unsaved);
    await service.define({ type: "llm", system: "Their change" }, name);
    await tab.button("Save").click();
    await tab.shows(".notice del", "Their change");
    await tab.page.reload();
    await tab.shows(".notice", "Version 2 has been stored");
    await service.define({ type: "llm", system: "Another" }, name);
    await tab.button("Save over version 2").click();
    await tab.button("Save over version 3").click();
    await tab.shows("h1", "version 4");
  });

  it("is not shown in place of an old version", async () => {
    const name = await service.define({ type: "llm", system: "Old" });
    await service.define({ type: "llm" }, name);
    await tab.open(`/chains/${name}/edit`);
    await spec().fill(unsaved);
    await tab.open(`/chains/${name}@1/edit`);
    await tab.shows(".notice", "the latest is 2");
    expect(await spec().inputValue()).toContain("Old");
  });

  it("outlives its tab when another tab saves a new chain", async () => {
    const [first, context] = [tab.page, tab.page.context()];
    await tab.open("/new");
    await spec().fill(unsaved);
    await tab.field("Name").fill("unfinished");
    tab.page = await context.newPage();
    await tab.open("/new");
    await spec().fill("type: llm");
    await tab.field("Name").fill("finished");
    await tab.button("Save").click();
    await tab.shows("h1", "finished");
    await first.close();
    await tab.open("/new");
    expect([await spec().inputValue(), await tab.field("Name").inputValue()]).toEqual([unsaved, "unfinished"]);
  });

  it("is found as the first release stored it", async () => {
    const name = await service.define({ type: "llm" });
    await tab.open();
    await tab.page.evaluate(
      ([key, text]) => localStorage.setItem(key, text),
      [`chainyard:draft:default:${name}`, unsaved],
    );
    await tab.open(`/chains/${name}/edit`);
    expect(await spec().inputValue()).toBe(unsaved);
  });

  it("makes the browser ask before leaving where it cannot be stored", async () => {
    await tab.page.addInitScript(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    });
    await edit(unsaved);
    await spec().click();
    const asked = [];
    tab.page.once("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
    await tab.page.reload();
    expect(asked).toEqual(["beforeunload"]);
  });

  it("is discarded only once the person agrees", async () => {
    await edit(unsaved);
    await tab.button("Discard").click();
    expect(await spec().inputValue()).toBe(unsaved);
    tab.page.once("dialog", (dialog) => dialog.accept());
    await tab.button("Discard").click();
    await tab.page.reload();
    expect(await spec().inputValue()).toBe("type: llm\n");
  });
});
