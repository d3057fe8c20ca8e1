import { describe, expect, test } from "vitest";
import { llm, pipeline } from "../runs/specs.js";
import { gives, ok, problem } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { conversationsOn } from "./talk-to.js";

const service = useService();
const talkTo = conversationsOn(service);

describe("state", () => {
  const last = gives(
    { output: "{{ run.state.?last.orValue('nothing') }}" },
    { remember: { last: "{{ input == 'forget' ? null : input }}" } },
  );

  test("is read by the next turn, forgotten by null, and replayed as it was", async () => {
    const chat = await talkTo(last);
    const turns = [await chat.say("first"), await chat.say("second")];
    expect((await chat.read()).state).toEqual({ last: "second" });
    turns.push(await chat.say("forget"), await chat.say("again"));
    expect(turns.map(({ text }) => text)).toEqual(["nothing", "first", "second", "nothing"]);
    expect(ok(await service.send("POST", `/v1/runs/${turns[1].id}/replay`, { offline: true })).text).toBe("first");
  });

  test("reaches through a ref, and is empty outside a conversation", async () => {
    const spec = { type: "ref", chain: await service.define(last) };
    const chat = await talkTo(spec);
    expect([(await chat.say("a")).text, (await chat.say("b")).text]).toEqual(["nothing", "a"]);
    expect(ok(await service.run(spec, { input: "a" })).text).toBe("nothing");
  });

  test("keeps nothing of a run or a try that failed", async () => {
    const noting = (name) => gives({ output: "x" }, { remember: { [name]: true } });
    const chat = await talkTo(
      pipeline({ ...pipeline(noting("tried"), { type: "fail" }), fallback: noting("fell") }, llm()),
    );
    service.model.script(errorReply(400), "Fine.");
    problem(await chat.send("a"), "model_failed");
    expect((await chat.read()).state).toEqual({});
    await chat.say("b");
    expect((await chat.read()).state).toEqual({ fell: true });
  });

  test("keeps nothing of a comparison's candidate that failed", async () => {
    const noting = (name) => gives({ output: "x" }, { remember: { [name]: true } });
    const candidates = [pipeline(noting("failed"), { type: "fail" }), noting("worked")];
    const chat = await talkTo({ type: "comparison", strategy: "vote", min_attempts: 1, candidates });
    await chat.say("a");
    expect((await chat.read()).state).toEqual({ worked: true });
  });

  test("is checked with the spec, and bounded", async () => {
    const { errors } = ok(
      await service.send(
        "POST",
        "/v1/check",
        llm("{{input}}", { inputs: { input: {} }, remember: { a: "{{otuput}}" } }),
      ),
    );
    expect(errors).toMatchObject([{ path: "/remember/a" }]);
    problem(await (await talkTo(last)).send("x".repeat(70_000)), "too_large");
  });
});
