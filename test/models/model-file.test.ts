import { createHash, randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { modelFile } from "../../src/connectors/models/local/model-file.js";
import { startModelHub } from "../support/model-hub.js";

let cache: string;
let hub: Awaited<ReturnType<typeof startModelHub>>;
let logged: string[];

const log = pino({}, { write: (line) => void logged.push(JSON.parse(line).msg) });
const fetchModel = (signal = new AbortController().signal, source = hub.source) =>
  modelFile(source, cache, log, signal);
const expectWhole = async () => expect(readFileSync(await fetchModel()).equals(hub.file)).toBe(true);

const tagOf = (bytes: Buffer) => `"${createHash("sha256").update(bytes).digest("hex")}"`;

async function stopHalfway() {
  Object.assign(hub, { cutAfter: 5000, stall: true });
  const controller = new AbortController();
  const stopped = expect(fetchModel(controller.signal)).rejects.toThrow();
  await vi.waitUntil(() => logged.some((line) => line.includes("50%")), { timeout: 10_000 });
  controller.abort();
  await stopped;
  hub.cutAfter = Infinity;
}

beforeEach(async () => {
  cache = mkdtempSync(join(tmpdir(), "chainyard-models-"));
  hub = await startModelHub(randomBytes(10_000));
  logged = [];
  vi.stubEnv("HF_ENDPOINT", hub.url);
  vi.stubEnv("HF_TOKEN", "hub-token");
  vi.stubEnv("no_proxy", "127.0.0.1");
});

afterEach(() => {
  hub.close();
  vi.unstubAllEnvs();
  rmSync(cache, { recursive: true });
});

test("a model is downloaded with the hub's token, and then needs no hub", async () => {
  await expectWhole();
  expect(hub.authorization).toBe("Bearer hub-token");
  expect(readdirSync(join(cache, "owner/repo"))).toEqual(["model.gguf"]);
  hub.close();
  await expectWhole();
});

test("a lost connection is resumed at once", async () => {
  hub.cutAfter = 4000;
  await expectWhole();
  expect(hub.starts).toEqual([0, 4000, 8000]);
});

test.each([
  ["resumed", {}, 5000],
  ["begun again on a hub with no ranges", { ranges: false }, 0],
  ["begun again when the file has changed", { etag: "second", file: randomBytes(10_000) }, 0],
])("a stopped download leaves no model file, and is %s", async (_, change, start) => {
  await stopHalfway();
  expect(readdirSync(join(cache, "owner/repo"))).toEqual([expect.stringMatching(/\.partial$/)]);
  Object.assign(hub, change);
  await expectWhole();
  expect(hub.starts).toEqual([0, start]);
});

test.each([
  ["the hub's redirect", (etag) => ({ redirectHeaders: { "x-linked-etag": etag } })],
  ["a mirror's reply", (etag) => ({ fileHeaders: { etag, "x-repo-commit": "abc" } })],
])("a file that lacks the checksum in %s is refused and deleted, and the next try begins anew", async (_, headers) => {
  const { file } = hub;
  Object.assign(hub, headers(tagOf(file)), { file: randomBytes(file.length) });
  for (const source of [hub.source, "hf:owner/renamed/model.gguf"])
    await expect(fetchModel(undefined, source)).rejects.toThrow(/model.gguf failed \(its SHA-256 is not the hub's/);
  expect(readdirSync(join(cache, "owner/repo"))).toEqual([]);
  hub.file = file;
  await expectWhole();
});

test("the checksum covers the part from before a download was stopped", async () => {
  const { file } = hub;
  Object.assign(hub, { redirectHeaders: { "x-linked-etag": tagOf(file) }, file: randomBytes(file.length) });
  await stopHalfway();
  hub.file = file;
  await expect(fetchModel()).rejects.toThrow("SHA-256");
  await expectWhole();
  expect(hub.starts).toEqual([0, 5000, 0]);
});

test("neither a small file's Git hash nor the ETag of the hub's store is taken for a checksum", async () => {
  hub.etag = tagOf(Buffer.from("another hash"));
  await expectWhole();
  rmSync(join(cache, "owner"), { recursive: true });
  hub.redirectHeaders = { "x-linked-etag": `"${"a".repeat(40)}"` };
  await expectWhole();
});

test("two downloads of one file at once both give it whole", async () => {
  hub.redirectHeaders = { "x-linked-etag": tagOf(hub.file) };
  hub.cutAfter = 4000;
  await Promise.all([expectWhole(), expectWhole()]);
});

test("a terminal gets a progress bar in place of log lines", async () => {
  const written: string[] = [];
  const stderr = vi.spyOn(process, "stderr", "get");
  stderr.mockReturnValue(Object({ isTTY: true, write: (text: string) => written.push(text) }));
  await fetchModel().finally(() => stderr.mockRestore());
  expect(written.at(-1)).toMatch(/^\r█+ 100% of/);
  expect(logged).toHaveLength(1);
});

test("a refusal, an unreachable hub, a missing file and a wrong source each say so at once", async () => {
  hub.status = 403;
  await expect(fetchModel()).rejects.toThrow("status 403");
  hub.close();
  await expect(fetchModel()).rejects.toThrow("ECONNREFUSED");
  await expect(fetchModel(undefined, join(cache, "none.gguf"))).rejects.toThrow("does not exist");
  await expect(fetchModel(undefined, "hf:owner/../model.gguf")).rejects.toThrow("hf:owner/repo/file.gguf");
});
