import { describe, expect, test } from "vitest";
import { calling, orchestrator } from "../orchestrator/plans.js";
import { ok } from "../support/client.js";
import { echo, useKeys } from "./use-keys.js";

const service = useKeys();
const user = (content) => ({ role: "user", content });

describe("an id that names an earlier run", () => {
  test("gives its answer only to a key that may read that run", async () => {
    const model = await service.define(echo);
    const statusesAfter = async (first, others) => {
      const [{ id }] = ok(await first.send("POST", "/v1/responses", { model, input: "Hi" })).output;
      const input = [user("Hi"), { type: "item_reference", id }, user("And?")];
      const replies = await Promise.all(others.map((other) => other.send("POST", "/v1/responses", { model, input })));
      return replies.map(({ status }) => status);
    };
    const [app, other, ada, adaAgain, bob] = await Promise.all(
      [{}, {}, { user: "ada" }, { user: "ada" }, { user: "bob" }].map((fields) => service.holder(fields)),
    );
    expect(await statusesAfter(app, [app, service, other, ada])).toEqual([200, 200, 400, 400]);
    expect(await statusesAfter(ada, [adaAgain, bob, other])).toEqual([200, 400, 400]);
  });

  test("goes on from its tool calls only for a key that may read that run", async () => {
    const model = await service.define(orchestrator({}, { planner: "native", client_tools: true }));
    const tools = [{ type: "function", function: { name: "note" } }];
    const [app, other] = [await service.holder(), await service.holder()];
    const complete = async (holder, messages) =>
      ok(await holder.send("POST", "/v1/chat/completions", { model, tools, messages }));
    service.model.script(calling(["note", {}]), "Done.", "Done.");
    const { message } = (await complete(app, [user("My secret")])).choices[0];
    const messages = [user("Hi"), message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "ok" }];
    for (const holder of [other, app]) await complete(holder, messages);
    const sawIt = service.model.calls.map(({ body }) => JSON.stringify(body.messages).includes("My secret"));
    expect(sawIt).toEqual([true, false, true]);
  });
});
