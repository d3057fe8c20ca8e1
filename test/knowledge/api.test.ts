import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { pdf } from "../documents/files.js";
import { ok, problem, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { fruitBase, policies } from "./policies.js";

describe("without a default embedding model", () => {
  const service = useService(() => ({ file: { limits: { document_bytes: 5000 } } }));
  const { send, get } = service;

  it("creates a base, changes only the settings that are given, and deletes it", async () => {
    const path = "/v1/knowledge/lifetime";
    expect(await send("PUT", path)).toMatchObject({ status: 201, body: { chunk_size: 1000, chunk_overlap: 150 } });
    expect(await send("PUT", path, { chunk_size: 200 })).toMatchObject({ status: 200, body: { chunk_overlap: 30 } });
    expect(ok(await send("PUT", path, { chunk_overlap: 0 }))).toMatchObject({ chunk_size: 200, chunk_overlap: 0 });
    expect(problem(await send("PUT", path, { chunk_overlap: 101 }), "invalid_request").detail).toContain("half");
    expect(problem(await send("GET", "/v1/knowledge/lifetme"), "not_found").detail).toContain(
      'Did you mean "lifetime"?',
    );
    await fruitBase(service, policies, {}, "lifetime");
    expect((await send("DELETE", path)).status).toBe(204);
    problem(await send("GET", path), "not_found");
    expect(await (await fruitBase(service, {}, {}, "lifetime")).found("shoes")).toEqual([]);
  });

  it("stores, describes, replaces and deletes a document", async () => {
    const { name, path, put, search, found } = await fruitBase(service, {});
    const [id, file] = ["terms/退货 1.pdf", pdf([["Gift cards."], ["Shoes."]])];
    const address = `${path}/documents/${encodeURIComponent(id)}`;
    const stored = await put(id, file, { team: "sales\0" });
    const sha256 = createHash("sha256").update(file).digest("hex");
    expect(stored).toMatchObject({ status: 201, body: { id, format: "pdf", pages: 2, chunks: 2, sha256 } });
    expect(await get(address)).toEqual(stored.body);
    expect(await search("shoe")).toEqual([
      {
        knowledge: name,
        document: id,
        content: "Shoes.",
        page: 2,
        metadata: { team: "sales\0" },
        score: expect.any(Number),
      },
    ]);
    expect((await put(id, pdf([["Boots."]]))).status).toBe(200);
    expect([await found("shoe"), await found("boot")]).toEqual([[], [id]]);
    expect((await send("DELETE", address)).status).toBe(204);
    problem(await send("DELETE", address), "not_found");
    expect(await get(path)).toMatchObject({ documents: 0, chunks: 0 });
  });

  it("keeps the earlier version when the new one is refused", async () => {
    const { path, put, found } = await fruitBase(service);
    expect(problem(await put("returns", pdf([[]])), "invalid_document").detail).toContain("scanned");
    problem(await put("returns", ""), "invalid_document");
    expect(problem(await put("returns", "a".repeat(5001)), "too_large").detail).toContain("document_bytes");
    problem(await put("returns", "Boots.", ["a list"]), "invalid_request");
    problem(await send("PUT", `${path}/documents/returns?metadata={team`, "Boots."), "invalid_request");
    expect(await found("shoes")).toEqual(["returns"]);
  });

  it("lists bases and documents in pages, newest first, and across a restart", async () => {
    const { name, path, found } = await fruitBase(service);
    await service.restart();
    const first = await get(`${path}/documents?limit=3`);
    const second = await get(`${path}/documents?limit=3&cursor=${first.next_cursor}`);
    expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(Object.keys(policies).reverse());
    expect(second.next_cursor).toBeUndefined();
    expect((await get("/v1/knowledge?limit=1")).data).toMatchObject([{ name, documents: 4 }]);
    problem(await send("GET", "/v1/knowledge?cursor=x"), "invalid_request");
    expect(await found("shoes")).toEqual(["returns"]);
  });

  it("finds stems and words without spaces, takes no operators, and finds nothing by stop words", async () => {
    const { found } = await fruitBase(service);
    for (const [query, documents] of [
      ["returning a shoe", ["returns"]],
      ["退货", ["chinese"]],
      ["送料はいくらですか", ["japanese"]],
      ['NOT gift "cards* AND (expiry: ^{x} \0 \ud800', ["gifts"]],
      ["Can a zebra be after them?", []],
      ["", []],
      [`shoes ${Array.from({ length: 50_000 }, (_, index) => index).join(" ")}`, ["returns"]],
    ]) {
      expect(await found(query), query.slice(0, 40)).toEqual(documents);
    }
  });

  it("ranks rare words above common ones, repeated above single, and short passages above long", async () => {
    const { found } = await fruitBase(service, {
      long: "Parcel rules: weight, width, height, depth, labels, tape, customs.",
      short: "Parcel rules.",
      twice: "Parcel, parcel.",
      rare: "Pallet rules.",
    });
    expect(await found("parcel pallet")).toEqual(["rare", "twice", "short", "long"]);
    expect(await found("parcel pallet", { top_k: 1 })).toEqual(["rare"]);
  });

  it("lets a threshold of 0.3 pass a question about a passage, and stop one that shares a word by chance", async () => {
    const { found } = await fruitBase(service);
    const chance = "Which year did the Roman army first cross the Alps with elephants in winter?";
    expect(await found("How long do I have to return my shoes?", { score_threshold: 0.3 })).toEqual(["returns"]);
    expect([await found(chance), await found(chance, { score_threshold: 0.3 })]).toEqual([["gifts"], []]);
  });

  it("filters by metadata before it takes the best", async () => {
    const { path, found } = await fruitBase(service, {
      best: { body: "Leave, leave.", metadata: { country: "de", year: 2023 } },
      french: { body: "Leave in France.", metadata: { country: "fr", year: 2024, tags: ["paid", "new"] } },
      plain: "Leave, for everyone else in the company.",
    });
    const filtered = (filter, top_k = 5) => found("leave", { filter, top_k });
    expect(await filtered({ country: "fr" }, 1)).toEqual(["french"]);
    expect(await filtered({ country: ["de", "fr"] })).toEqual(["best", "french"]);
    expect(await filtered({ year: "2024", tags: "new" })).toEqual(["french"]);
    for (const filter of [{ country: "de", year: 2024 }, { country: [] }, { constructor: "x" }]) {
      expect(await filtered(filter)).toEqual([]);
    }
    const operator = await send("POST", `${path}/search`, { query: "leave", filter: { year: { $gt: 1 } } });
    expect(problem(operator, "invalid_request").detail).toContain("no operators");
  });

  it("refuses a filter on the key __proto__, and does not just drop it", async () => {
    const { path } = await fruitBase(service);
    const reply = await send("POST", `${path}/search`, '{"query": "shoes", "filter": {"__proto__": "x"}}');
    expect(problem(reply, "invalid_request").detail).toContain("__proto__");
  });
});

describe("with a default embedding model", () => {
  const service = useService(() => ({ env: { CHAINYARD_EMBEDDING_MODEL: "embedder" } }));
  const { send } = service;

  /** Each topic has a direction, and so has every other text. All share one more, by `common`. */
  function embedByTopic(common: number) {
    const others: string[] = [];
    service.model.embed((text) => {
      const topic = [/gift|voucher/i, /shoe|boot/i].findIndex((words) => words.test(text));
      const own = topic >= 0 ? topic : 1 + others.push(text);
      return [common, ...Array.from({ length: 40 }, (_, index) => Number(index === own))];
    });
  }

  it.each([0, 2])(
    "finds by meaning, and nothing unrelated, however alike the model finds all texts (%d)",
    async (common) => {
      embedByTopic(common);
      const { path, found } = await fruitBase(service);
      expect(await service.get(path)).toMatchObject({ embedding_model: "embedder", dimensions: 41 });
      expect(await found("voucher", { score_threshold: 0.3 })).toEqual(["gifts"]);
      expect(await found("Can a zebra be striped?")).toEqual([]);
      expect(await found("a voucher for thirty")).toEqual(["gifts", "returns"]);
      expect(await found("voucher", { filter: { team: "other" } })).toEqual([]);
    },
  );

  it("calls no model for stop words, nor for a base that has opted out", async () => {
    embedByTopic(0);
    const hybrid = await fruitBase(service);
    service.model.reset();
    const keyword = await fruitBase(service, policies, { embedding_model: "none" });
    expect([await hybrid.found("What is it?"), await keyword.found("gift")]).toEqual([[], ["gifts"]]);
    expect(service.model.embeddingCalls).toEqual([]);
  });

  it("changes the model at once only in an empty base", async () => {
    embedByTopic(0);
    const { path } = await fruitBase(service, { gifts: policies.gifts });
    expect(problem(await send("PUT", path, { embedding_model: "large" }), "conflict").detail).toContain("/rebuild");
    ok(await send("DELETE", `${path}/documents/gifts`));
    expect(ok(await send("PUT", path, { embedding_model: "large" })).embedding_model).toBe("large");
  });

  it("keeps the earlier version when the model fails or the caller hangs up", async () => {
    embedByTopic(0);
    const { path, put } = await fruitBase(service);
    const before = await service.get(`${path}/documents`);
    service.model.reset();
    service.model.script(errorReply(400, "No such model."), hang);
    expect(problem(await put("gifts", "Never."), "model_failed").detail).toContain("No such model.");
    const caller = new AbortController();
    const upload = send("PUT", `${path}/documents/gifts`, "Never.", { signal: caller.signal }).catch(() => {});
    await until(() => service.model.embeddingCalls[1]);
    caller.abort();
    await Promise.all([upload, until(() => service.model.embeddingCalls[1].hungUp)]);
    expect(await service.get(`${path}/documents`)).toEqual(before);
  });
});

describe("with keys", () => {
  const keyOf = (name, namespace, scopes) => ({ key: `${name}-0123456789abcdef0123456789`, namespace, scopes });
  const keys = [
    keyOf("writer", "shop", ["read", "write"]),
    keyOf("reader", "shop", ["read"]),
    keyOf("other", "bank", ["read", "write"]),
  ];
  const [writer, reader, other] = keys.map(({ key }) => ({ headers: { authorization: `Bearer ${key}` } }));
  const service = useService(() => ({ file: { keys }, ...writer }));

  it("lets `read` search but not change, and shows another namespace nothing", async () => {
    const { path } = await fruitBase(service);
    expect(ok(await service.send("POST", `${path}/search`, { query: "shoes" }, reader)).data).toHaveLength(1);
    for (const target of [path, `${path}/documents/gifts`]) {
      for (const method of ["PUT", "DELETE"]) problem(await service.send(method, target, {}, reader), "forbidden");
      for (const method of ["GET", "DELETE"])
        problem(await service.send(method, target, undefined, other), "not_found");
    }
    problem(await service.send("POST", `${path}/search`, { query: "shoes" }, other), "not_found");
    expect(ok(await service.send("GET", "/v1/knowledge", undefined, other)).data).toEqual([]);
  });
});
