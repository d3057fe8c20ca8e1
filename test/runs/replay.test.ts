import { describe, expect, test } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { approve, ask, llm, order, ordered, pipeline } from "./specs.js";

const service = useService();
const replay = (id, body = {}) => service.send("POST", `/v1/runs/${id}/replay`, body);
const slow = llm("x", { model: "slow" });

describe("a replay", () => {
  test("offline makes no call and costs nothing, even after its chain is deleted", async () => {
    service.model.script("pen", "Ordered.");
    const name = await service.define(pipeline(llm("{{run.id}} {{vars.who}}"), order(service.api), llm("x")));
    const { id } = ok(await service.run(name, {}, { vars: { who: "ada" } }));
    ok(await service.send("DELETE", `/v1/chains/${name}`));
    const again = ok(await replay(id, { offline: true }));
    expect(again).toMatchObject({ text: "Ordered.", replay_of: id, usage: { model_calls: 0 } });
    expect(again.had_effects).toBeUndefined();
    expect((await service.steps(again.id)).flatMap(({ calls }) => calls).map(({ replayed }) => replayed)).toEqual([
      true,
      true,
      true,
    ]);
    expect(ok(await replay(again.id, { offline: true })).text).toBe("Ordered.");
    expect(ordered(service.api)).toEqual(["pen"]);
  });

  test("on another version pays only for what changed, and offline shows the difference", async () => {
    const name = await service.define(pipeline(llm(), llm("Shorten {{input}}")));
    service.model.script("draft", "short", "long");
    const { id } = ok(await service.run(name, { input: "x" }));
    await service.define(pipeline(llm(), llm("Lengthen {{input}}")), name);
    const { detail } = problem(await replay(id, { chain: name, offline: true }), "replay_diverged");
    expect(detail).toMatch(/Shorten draft.*Lengthen draft/);
    expect(ok(await replay(id, { chain: `${name}@2` }))).toMatchObject({ text: "long", usage: { model_calls: 1 } });
  });

  test("uses each recording once", async () => {
    service.model.script("one", "two");
    const { id } = ok(await service.run(llm("same")));
    const twice = await service.define(pipeline(llm("same"), llm("same")));
    expect(ok(await replay(id, { chain: twice })).text).toBe("two");
  });

  test("makes another unsafe call only with allow_effects", async () => {
    const { id } = ok(await service.run(order(service.api, "pen")));
    const chain = await service.define(order(service.api, "ink"));
    problem(await replay(id, { chain }), "replay_diverged");
    expect(ok(await replay(id, { chain, allow_effects: true })).had_effects).toBe(true);
    expect(ordered(service.api)).toEqual(["pen", "ink"]);
  });

  test("whose retry reaches a recorded unsafe call does not send it, even with allow_effects", async () => {
    const { id } = ok(await service.run(order(service.api, "pen")));
    const chain = await service.define({ ...pipeline(order(service.api, "pen"), llm("x")), max_attempts: 2 });
    service.model.script(errorReply(400), "done");
    expect(ok(await replay(id, { chain, allow_effects: true })).text).toBe("done");
    expect(ordered(service.api)).toEqual(["pen"]);
  });

  test("of a failed run makes the failed call again, and offline fails as it did", async () => {
    service.model.script("kept", errorReply(400), "mended");
    const { run_id } = problem(await service.run(pipeline(llm("a"), llm("b"))), "model_failed");
    problem(await replay(run_id, { offline: true }), "model_failed");
    expect(ok(await replay(run_id)).text).toBe("mended");
  });

  test.each([
    ["a deadline, around a retry", () => ({ ...pipeline({ ...slow, max_attempts: 2 }), timeout_ms: 200 })],
    ["a deadline, around a fallback", () => ({ ...pipeline({ ...slow, fallback: llm("no") }), timeout_ms: 200 })],
    ["a deadline, during an unsafe call", () => order(service.api, "pen", { timeout_ms: 200 })],
    [
      "a failure in another branch",
      () => ({
        type: "parallel",
        branches: {
          a: { ...slow, fallback: llm("no") },
          b: pipeline(llm("one"), llm(), llm("x", { model: "broken" })),
        },
      }),
    ],
  ])("offline ends work early where %s did, and so does a replay of that", async (_, specOf) => {
    service.model.always(({ body, text }) => ({ slow: hang, broken: errorReply(400) })[body.model] ?? text);
    service.api.answer(hang);
    const first = ok(await service.run({ ...specOf(), fallback: llm("{{error.code}} at {{error.path}}") }));
    const second = ok(await replay(first.id, { offline: true }));
    const third = ok(await replay(second.id, { offline: true }));
    expect([second.text, third.text]).toEqual([first.text, first.text]);
  });

  test("of a chat turn sees the history of that time, and writes no conversation", async () => {
    service.model.script("one", "two", "three");
    const name = await service.define(llm());
    const { conversation_id } = ok(await service.chat(name, "a"));
    const { id } = ok(await service.chat(name, "b", { conversation_id }));
    ok(await service.chat(name, "c", { conversation_id }));
    const again = ok(await replay(id, { offline: true }));
    expect([again.text, again.conversation_id]).toEqual(["two", undefined]);
    expect((await service.get(`/v1/conversations/${conversation_id}/messages`)).data).toHaveLength(6);
  });

  test("gets a person's recorded answer to the same question, and waits for one to another", async () => {
    const { id } = await approve(service, ok(await service.run(ask("Pen?"))).id);
    expect(ok(await replay(id)).status).toBe("succeeded");
    const waiting = ok(await replay(id, { chain: await service.define(ask("Ink?")) }));
    expect(waiting.status).toBe("waiting");
    expect((await approve(service, waiting.id)).status).toBe("succeeded");
  });
});

describe("a replay's differences", () => {
  const done = gives({ output: "Done." }, { name: "done" });
  const differences = async (id, spec, rules = { offline: true }) =>
    ok(await replay(id, { chain: spec && (await service.define(spec)), ...rules })).differences;
  const at = (path, pattern) => ({ path, message: expect.stringMatching(pattern) });

  test("are none when it matched, and name an approval or a payment that was dropped or moved", async () => {
    const [review, pay] = [ask("Pay?", { name: "review" }), order(service.api, "pen", { name: "pay" })];
    const run = await approve(service, ok(await service.run(pipeline(review, pay, done))).id);
    expect(run.differences).toBeUndefined();
    expect(await differences(run.id)).toEqual([]);
    expect(await differences(run.id, pipeline(pay, review, done))).toEqual([at("/pay", /now comes before it/)]);
    expect(await differences(run.id, pipeline(pay, done))).toEqual([
      at("/review", /not in the replay/),
      at("/review", /approval was not asked for.*Pay\?/),
    ]);
    expect(await differences(run.id, pipeline(review, done))).toContainEqual(
      at("/pay", /unsafe http call was not made/),
    );
  });

  test("name another branch, once, and other outputs", async () => {
    const choices = { left: pipeline(done), right: pipeline(done) };
    const going = (choice) => ({ type: "choice", picker: gives({ choice }), choices });
    const { id } = ok(await service.run(going("left")));
    expect(await differences(id, going("right"))).toEqual([
      at("/left", /ran in the recorded run/),
      at("/right", /ran in the replay/),
      at("/", /outputs changed.*left.*right/),
    ]);
  });

  test("show how a call changed, and that a failure was mended, and stay with the run", async () => {
    service.model.script("same", "same", errorReply(400), "mended");
    const { id } = ok(await service.run(llm("Shorten")));
    expect(await differences(id, llm("Lengthen"), {})).toEqual([at("/", /model call changed.*Shorten.*Lengthen/)]);
    const mended = ok(await replay(problem(await service.run(llm("x")), "model_failed").run_id));
    expect((await service.get(`/v1/runs/${mended.id}`)).differences).toEqual([
      at("/", /made again/),
      at("/", /failed \(model_failed\).*succeeded/),
    ]);
  });
});

test("a replay under another default model asks that model, and offline says that it changed", async () => {
  service.model.script("first", "second");
  const { id } = ok(await service.run(llm("Hi")));
  const restartWith = (CHAINYARD_MODEL) => {
    Object.assign(service.world.env, { CHAINYARD_MODEL });
    return service.restart();
  };
  await restartWith("another");
  expect(problem(await replay(id, { offline: true }), "replay_diverged").detail).toMatch(/scripted.*another/);
  expect(ok(await replay(id)).text).toBe("second");
  expect(ok(await replay(id, { chain: await service.define(llm("Hi", { model: "scripted" })) })).text).toBe("first");
  await restartWith("scripted");
});

test("a replay that waits outlives the run that it replays, and still makes none of its calls", async () => {
  const input = "A long letter. ".repeat(200);
  service.model.script(`Dear ${input}`);
  const rest = [llm("{{inputs.input}}"), order(service.api, "pen")];
  const { id } = ok(await service.run(pipeline(...rest), { input }));
  const waiting = ok(await replay(id, { chain: await service.define(pipeline(ask(), ask(), ...rest)) }));
  ok(await service.send("DELETE", `/v1/runs/${id}`));
  await approve(service, waiting.id);
  expect(await approve(service, waiting.id)).toMatchObject({ status: "succeeded", usage: { model_calls: 0 } });
  expect(ordered(service.api)).toEqual(["pen"]);
});

describe("an alias", () => {
  const point = (name, body) => service.send("PUT", `/v1/chains/${name}/aliases/prod`, body);

  test.each([
    ["a newly required input", { output: "{{who}} of {{town}}", count: 1 }, "town"],
    ["a lost output", { output: "{{who}}!" }, "count"],
    ["a changed type", { output: "{{who}}!", count: "one" }, "count"],
  ])("moves past %s only by force", async (_, outputs, named) => {
    const name = await service.define(gives({ output: "Hi {{who}}", count: 1 }));
    await service.define(gives(outputs), name);
    ok(await point(name, { version: 1 }));
    expect(problem(await point(name, { version: 2 }), "breaking_change").errors[0].message).toContain(named);
    expect(ok(await service.run(`${name}@prod`, { who: "Ada" })).chain.version).toBe(1);
    ok(await point(name, { version: 2, force: true }));
    expect(ok(await service.run(`${name}@prod`, { who: "Ada", town: "Bath" })).chain.version).toBe(2);
  });

  test("that moves leaves a waiting run on its own version, and can be deleted", async () => {
    const name = await service.define(pipeline(ask(), gives({ output: "old" })));
    ok(await point(name, { version: 1 }));
    const { id } = ok(await service.run(`${name}@prod`));
    await service.define(pipeline(ask(), gives({ output: "new" })), name);
    ok(await point(name, { version: 2 }));
    expect((await approve(service, id)).text).toBe("old");
    problem(await point(name, { version: 3 }), "not_found");
    ok(await service.send("DELETE", `/v1/chains/${name}/aliases/prod`));
    problem(await service.run(`${name}@prod`), "not_found");
  });
});
