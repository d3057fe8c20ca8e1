import { createHash, randomBytes } from "node:crypto";
import { afterEach, describe, expect, it, vi } from "vitest";
import { clientOf, ok, problem, until } from "../support/client.js";
import { useService } from "../support/service.js";
import { inline, isStored, photo, sendForm, upload } from "./samples.js";

const key = "admin-key-0123456789";
const service = useService(() => ({
  env: { CHAINYARD_API_KEY: key },
  file: { limits: { document_bytes: 1_000_000 } },
  headers: { authorization: `Bearer ${key}` },
}));
const sizeOf = { type: "transform", inputs: { scan: { type: "file" } }, output: { output: "{{scan.bytes}}" } };
const statusOf = async ({ id }) => (await service.send("GET", `/v1/files/${id}`)).status;
afterEach(() => void vi.useRealTimers());

describe("an upload", () => {
  it("comes back whole, and is known by its own signature", async () => {
    const bytes = Buffer.concat([photo(), randomBytes(700_000)]);
    const file = await upload(service, bytes, "?name=a.bin", "text/plain");
    const sha256 = createHash("sha256").update(bytes).digest("hex");
    expect(file).toEqual({ id: file.id, name: "a.bin", media_type: "image/png", bytes: bytes.length, sha256 });
    expect(await service.get(`/v1/files/${file.id}`)).toEqual(file);
    const content = await service.open("GET", `/v1/files/${file.id}/content`);
    expect(bytes.equals(Buffer.from(await content.arrayBuffer()))).toBe(true);
  });

  it("may be a form, with the file's own name", async () => {
    const file = new File(["a;b\n1;2\n"], "Größen 2025.csv");
    const uploaded = ok(await sendForm(service, "/v1/files", { purpose: "user_data", file, user: "ada" }));
    expect(uploaded).toMatchObject({ name: "Größen 2025.csv", media_type: "text/csv", bytes: 8, user: "ada" });
  });

  it("may be a form for a document, a data set and an import too", async () => {
    const put = async (path, text, more = {}) =>
      ok(await sendForm(service, path, { file: new File([text], "upload"), ...more }, "PUT"));
    ok(await service.send("PUT", "/v1/knowledge/forms", { embedding_model: "none" }));
    expect(
      await put("/v1/knowledge/forms/documents/a.md", "# Mugs\n\nKept.", { metadata: '{"team": "hr"}' }),
    ).toMatchObject({
      format: "markdown",
      metadata: { team: "hr" },
    });
    expect(await put("/v1/datasets/forms", "input,expected\r\nGrüße,b\r\n")).toMatchObject({ cases: 1 });
    expect((await service.get("/v1/datasets/forms/cases")).data).toMatchObject([{ inputs: { input: "Grüße" } }]);
    const file = new File(["kind: LLMChain\nmetadata: { name: formed }\n"], "chain.yaml");
    expect(ok(await sendForm(service, "/v1/imports/arcadia", { file })).data).toMatchObject([{ name: "formed" }]);
  });

  it("is served so that no browser runs it", async () => {
    const page = "<script>alert(1)</script>";
    for (const type of ["text/html", "image/svg+xml", "application/javascript"]) {
      const { id } = await upload(service, page, `?name=${encodeURIComponent('a";ü.html')}`, type);
      const { headers, text } = await service.send("GET", `/v1/files/${id}/content`);
      expect(text).toBe(page);
      expect(Object.fromEntries(headers)).toMatchObject({
        "content-type": "application/octet-stream",
        "content-disposition": "attachment; filename*=UTF-8''a%22%3B%C3%BC.html",
        "x-content-type-options": "nosniff",
        "content-security-policy": expect.stringContaining("sandbox"),
      });
    }
  });

  it("is refused with the cause when it is empty, too large, or a form without one file", async () => {
    const send = (bytes, type = "image/png") =>
      service.send("POST", "/v1/files", bytes, { headers: { "content-type": type } });
    expect(problem(await send(Buffer.alloc(0)), "invalid_input").detail).toContain("empty");
    expect(problem(await send(Buffer.alloc(1_000_001)), "too_large").detail).toContain("limits.document_bytes");
    expect(problem(await sendForm(service, "/v1/files", { file: "x" }), "invalid_request").detail).toContain(
      "one file",
    );
    const cut = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nhal';
    for (const type of ["multipart/form-data; boundary=b", "multipart/form-data"])
      expect(problem(await send(cut, type), "invalid_request").detail).toContain("form");
  });

  it("is not there for another namespace, or for another user's key", async () => {
    const file = await upload(service, photo(), "?user=ada");
    const elsewhere = { headers: { namespace: "other" } };
    problem(await service.run(sizeOf, { scan: { file_id: file.id } }, {}, elsewhere), "not_found");
    const { sha256, media_type } = file;
    problem(await service.run(sizeOf, { scan: { sha256, media_type } }, {}, elsewhere), "not_found");

    const name = await service.define(sizeOf);
    const clientFor = async (user) => {
      const made = ok(await service.send("POST", "/v1/keys", { user, scopes: ["run"] }));
      return clientOf(
        () => service.running.url,
        () => ({ authorization: `Bearer ${made.key}` }),
      );
    };
    const [ada, bob] = [await clientFor("ada"), await clientFor("bob")];
    problem(await bob.send("GET", `/v1/files/${file.id}/content`), "not_found");
    problem(await bob.run(name, { scan: { file_id: file.id } }), "not_found");
    problem(await bob.run(name, { scan: { sha256, media_type } }), "invalid_input");
    const runOnly = await clientFor(undefined);
    problem(await runOnly.run(name, { scan: { sha256, media_type } }), "invalid_input");
    ok(await service.run(name, { scan: { sha256, media_type } }));
    expect((await upload(bob, photo())).user).toBe("bob");
    expect(ok(await ada.run(name, { scan: { file_id: file.id } })).outputs.output).toBe(file.bytes);
  });
});

describe("a file's content", () => {
  it("goes with the last run that holds it, however each was given it", async () => {
    const bytes = photo();
    const file = await upload(service, bytes);
    const runs = [];
    for (const scan of [{ file_id: file.id }, inline(bytes)]) runs.push(ok(await service.run(sizeOf, { scan })).id);
    ok(await service.send("DELETE", `/v1/runs/${runs[0]}`));
    expect(await statusOf(file)).toBe(200);
    ok(await service.send("DELETE", `/v1/runs/${runs[1]}`));
    expect([await statusOf(file), await isStored(service, file)]).toEqual([404, false]);
  });

  it("goes with its upload, unless a run holds it", async () => {
    const [unused, used] = [await upload(service, photo()), await upload(service, photo())];
    ok(await service.run(sizeOf, { scan: { file_id: used.id } }));
    for (const { id } of [unused, used]) ok(await service.send("DELETE", `/v1/files/${id}`));
    expect([await statusOf(used), await isStored(service, used), await isStored(service, unused)]).toEqual([
      404,
      true,
      false,
    ]);
  });

  it("is erased with its user, wherever it is held, but for another user's copy", async () => {
    const shared = photo();
    const [own, inBatch, hers, his] = [
      await upload(service, photo(), "?user=eve"),
      await upload(service, photo(), "?user=eve"),
      await upload(service, shared, "?user=eve"),
      await upload(service, shared, "?user=tom"),
    ];
    ok(await service.run(sizeOf, { scan: { file_id: inBatch.id } }));
    const { id } = ok(await service.run(sizeOf, { scan: inline(photo()) }, { user: "eve" }));
    const { scan } = (await service.get(`/v1/runs/${id}/request`)).inputs;
    ok(await service.send("POST", "/v1/datasets/kept/cases", { run_id: id }));

    ok(await service.send("DELETE", "/v1/users/eve"));
    for (const file of [own, inBatch, scan]) expect(await isStored(service, file)).toBe(false);
    expect([await statusOf(hers), await statusOf(his)]).toEqual([404, 200]);
  });

  it("goes after a day if nothing holds it, and stays for a run or a data set", async () => {
    const files = [];
    for (let count = 0; count < 3; count++) files.push(await upload(service, photo()));
    const [unused, inRun, inDataset] = files;
    ok(await service.run(sizeOf, { scan: { file_id: inRun.id } }));
    ok(await service.send("PUT", "/v1/datasets/scans", `scan\n${inDataset.id}\n`));
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 25 * 3600_000, shouldAdvanceTime: true });
    await service.restart();
    await until(async () => (await statusOf(unused)) === 404);
    expect([await statusOf(inRun), await statusOf(inDataset)]).toEqual([200, 200]);
    ok(await service.send("DELETE", "/v1/datasets/scans"));
    await until(async () => (await statusOf(inDataset)) === 404);
  });
});
