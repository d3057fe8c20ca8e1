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
    await tab.page.locator(".card").click();
    await expect.poll(selected).toBe("type: transform");
    expect(await spec().inputValue()).toContain("yes");
  });

  it("asks before a new chain takes the name of another", async () => {
    const name = await service.define({ type: "llm" });
    await tab.open("/new");
    await tab.field("Name").fill(name);
    const asked = tab.page.waitForEvent("dialog").then(async (dialog) => [dialog.message(), await dialog.dismiss()]);
    await tab.button("Save").click();
    expect((await asked)[0]).toContain("exists");
    expect((await service.get(`/v1/chains/${name}`)).version).toBe(1);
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

  it("makes the browser ask before leaving where it cannot be stored", async () => {
    await tab.page.addInitScript(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    });
    await edit(unsaved);
    await spec().click();
    const asked = tab.page.waitForEvent("dialog");
    await tab.page.close({ runBeforeUnload: true });
    expect((await asked).type()).toBe("beforeunload");
    await (await asked).dismiss();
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
