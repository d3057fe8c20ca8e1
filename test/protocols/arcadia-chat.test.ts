import { describe, expect, it } from "vitest";
import { allEvents, eventsOf, gives, ok, until } from "../support/client.js";
import { chunk, errorReply, openStream, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const asCurl = { headers: { "content-type": "application/x-www-form-urlencoded" } };
const say = (app_name, more = {}) => service.send("POST", "/chat", { query: "Hi", app_name, ...more }, asCurl);
const open = (app_name) => service.open("POST", "/chat", { query: "Hi", response_mode: "streaming", app_name }, asCurl);
const stream = (app_name) => allEvents(open(app_name));

describe("Arcadia's chat", () => {
  it.each(["conversation_id", "conversion_id"])(
    "starts a conversation on an empty %s, and goes on in it",
    async (field) => {
      const name = await service.define({ type: "llm" });
      service.model.script("你好", "Again");
      const first = ok(await say(name, { response_mode: "blocking", [field]: "", debug: false }));
      expect(first).toMatchObject({ message: "你好", [field]: first.conversation_id });
      expect(await service.get(`/v1/runs/${first.message_id}`)).toMatchObject({ created_at: first.created_at });
      ok(await say(name, { query: "a=b&c+d", [field]: first[field] }));
      expect(service.model.calls[1].text).toBe("Hi\n你好\na=b&c+d");
    },
  );

  it("takes the namespace from the body or the header", async () => {
    const inShop = { headers: { namespace: "shop" } };
    ok(await service.send("PUT", "/v1/chains/greeter", gives({ output: "Welcome" }), inShop));
    expect(ok(await say("greeter", { app_namespace: "shop" })).message).toBe("Welcome");
    expect(ok(await service.send("POST", "/chat", { query: "Hi", app_name: "greeter" }, inShop)).message).toBe(
      "Welcome",
    );
    expect((await say("greeter")).status).toBe(404);
  });

  it("streams unnamed events of the same shape as the model writes, and no closing one", async () => {
    const events = [];
    service.model.script(async (_, response) => {
      openStream(response, chunk("abc"));
      await until(() => events.length);
      response.end(chunk("def", "stop"));
    });
    for await (const event of eventsOf(await open(await service.define({ type: "llm" })))) events.push(event);
    expect(events.map(({ event, data }) => [event, data])).toEqual(
      ["abc", "def"].map((message) => [undefined, { ...events[0].data, message }]),
    );
    expect(Object.keys(events[0].data).sort()).toEqual(["conversation_id", "created_at", "message", "message_id"]);
  });

  it("gives the conversation's id in a stream whose answer is empty", async () => {
    const events = await stream(await service.define(gives({ output: "", references: "none" })));
    expect(events.map(({ data }) => data)).toMatchObject([{ message: "", conversation_id: expect.any(String) }]);
  });

  it("fails with a status, or midway with an event named error", async () => {
    const name = await service.define({ type: "llm" });
    service.model.script(errorReply(400, "No such luck."), streamReply(chunk("Half")));
    expect(await say(name)).toMatchObject({ status: 502, body: { error: expect.stringContaining("No such luck.") } });
    expect(await stream(name)).toMatchObject([
      { data: { message: "Half" } },
      { event: "error", data: { error: expect.any(String) } },
    ]);
  });

  it("names a run that starts to wait", async () => {
    const reply = await say(await service.define({ type: "approval", message: "May I?" }));
    expect(reply).toMatchObject({
      status: 409,
      body: { error: expect.stringContaining(reply.headers.get("x-run-id")) },
    });
  });

  it.each([
    [{ query: undefined }, "/query"],
    [{ response_mode: "loud" }, "/response_mode"],
  ])("refuses %j", async (more, text) => {
    expect(await say("any", more)).toMatchObject({ status: 400, body: { error: expect.stringContaining(text) } });
  });
});
