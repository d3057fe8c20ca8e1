import { describe, expect, it } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const put = (name, output, headers) => service.send("PUT", `/v1/chains/${name}`, gives({ output }), { headers });

describe("a conditional PUT", () => {
  it("stores only one of the changes that were made from the same version", async () => {
    const name = await service.define(gives({ output: "first" }));
    const headers = { "if-match": (await service.send("GET", `/v1/chains/${name}`)).headers.get("etag") };
    const replies = await Promise.all(["a", "b", "c"].map((output) => put(name, output, headers)));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 412, 412]);
    expect(problem(await put(name, "d", headers), "precondition_failed").detail).toContain("is at version 2");
  });

  it("takes a version or a digest, in a list, and can be sent again after a lost reply", async () => {
    const name = await service.define(gives({ output: "first" }));
    const { digest } = ok(await put(name, "second", { "if-match": '"7", W/"1"' }));
    const headers = { "if-match": `"${digest}"` };
    expect((await put(name, "third", headers)).status).toBe(201);
    expect((await put(name, "third", headers)).status).toBe(200);
  });

  it("tells a chain that exists from one that does not, or is deleted", async () => {
    problem(await put("fresh", "a", { "if-match": "*" }), "precondition_failed");
    ok(await put("fresh", "a", { "if-none-match": "*" }));
    problem(await put("fresh", "b", { "if-none-match": "*" }), "precondition_failed");
    await service.send("DELETE", "/v1/chains/fresh");
    problem(await put("fresh", "b", { "if-match": '"1"' }), "precondition_failed");
    ok(await put("fresh", "b", { "if-none-match": "*" }));
  });
});

describe("a search", () => {
  it("finds chains by the words of their names and descriptions, in any case, a page at a time", async () => {
    for (const name of ["desk-a", "desk-b", "other"])
      await service.define(gives({ n: 1 }, { description: "ÜBER 100%" }), name);
    const search = (query) => service.get(`/v1/chains?${new URLSearchParams(query)}`);
    const first = await search({ search: "über DESK", limit: "1" });
    const second = await search({ search: "über DESK", limit: "1", cursor: first.next_cursor });
    expect([...first.data, ...second.data].map(({ name }) => name)).toEqual(["desk-b", "desk-a"]);
    expect(second.next_cursor).toBeUndefined();
    expect((await search({ search: "desk_" })).data).toEqual([]);
  });

  it("finds conversations by their first messages and users", async () => {
    const name = await service.define(gives({ output: "{{input}}" }));
    ok(await service.chat(name, "Where is my parcel?", { user: "ada" }));
    ok(await service.chat(name, "Where is my invoice?", { user: "ada" }));
    const { data } = await service.get("/v1/conversations?search=Parcel+ada");
    expect(data.map(({ first_message }) => first_message)).toEqual(["Where is my parcel?"]);
  });
});

it("gives a replay that is sent again with its key the first replay", async () => {
  const { id } = ok(await service.run(gives({ output: "same" })));
  const replay = (body) =>
    service.send("POST", `/v1/runs/${id}/replay`, body, { headers: { "idempotency-key": "once" } });
  const first = ok(await replay({ offline: true }));
  expect(ok(await replay({ offline: true }))).toEqual(first);
  problem(await replay({ allow_effects: true }), "idempotency_conflict");
});

it("tells a caller its namespace and its scopes", async () => {
  const caller = ok(await service.send("GET", "/v1/caller", undefined, { headers: { namespace: "team" } }));
  expect(caller).toEqual({ namespace: "team", scopes: expect.arrayContaining(["read", "write"]) });
});
