import OpenAI, { toFile } from "openai";
import { describe, expect, it } from "vitest";
import { ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";
import { imagesIn, inline, models, pdfOf, photo, sent } from "./samples.js";

const service = useService(() => ({ file: { models, limits: { request_bytes: 20_000, document_bytes: 100_000 } } }));
const sdk = () => new OpenAI({ baseURL: `${service.running.url}/v1`, apiKey: "none", maxRetries: 0 });
const urlOf = (bytes, type = "image/png") => `data:${type};base64,${bytes.toString("base64")}`;
const user = (content) => ({ role: "user", content });
const imagePart = (url) => ({ type: "image_url", image_url: { url, detail: "auto" } });
const largePhoto = (size) => Buffer.concat([photo(), Buffer.alloc(size, 7)]);

const withImage = {
  "a chat completion": (model, url, more = {}) =>
    service.send("POST", "/v1/chat/completions", { model, messages: [user([imagePart(url)])], ...more }),
  "a response": (model, url, more = {}) =>
    service.send("POST", "/v1/responses", { model, input: [user([{ type: "input_image", image_url: url }])], ...more }),
  "a UI message": (model, url, more = {}) =>
    service.send("POST", `/v1/chains/${model}/ui-messages`, {
      id: model,
      messages: [{ id: "m", role: "user", parts: [{ type: "file", mediaType: "image/png", url }] }],
      ...more,
    }),
};

describe.each(Object.entries(withImage))("an image in %s", (_, send) => {
  it("reaches the model and no trace, even where it is larger than limits.request_bytes", async () => {
    const [model, bytes] = [await service.define({ type: "llm" }), largePhoto(90_000)];
    service.model.script("A cat.");
    const reply = await send(model, urlOf(bytes));
    expect(reply.text).toContain("cat");
    expect(service.model.calls.map(imagesIn)).toEqual([[bytes]]);
    const id = reply.headers.get("x-run-id");
    const shown = JSON.stringify([await service.steps(id), await service.get(`/v1/runs/${id}/request`)]);
    expect(shown).not.toContain(bytes.toString("base64").slice(0, 40));
  });

  it("makes room for nothing but files", async () => {
    const model = await service.define({ type: "llm" });
    for (const url of ["a".repeat(30_000), urlOf(largePhoto(30_000))]) {
      const { status, text } = await send(model, urlOf(largePhoto(30_000)), { inputs: { url } });
      expect([status, text]).toEqual([413, expect.stringContaining("apart from its files")]);
    }
    const { status, text } = await send(model, urlOf(largePhoto(120_000)));
    expect([status, text]).toEqual([413, expect.stringContaining("limits.document_bytes")]);
  });
});

describe("the openai SDK's files", () => {
  it("stay with their message in the history", async () => {
    const [model, bytes] = [await service.define({ type: "llm" }), photo()];
    service.model.script("Black.");
    const messages = [user([imagePart(urlOf(bytes))]), { role: "assistant", content: "A cat." }, user("Its colour?")];
    await sdk().chat.completions.create({ model, messages });
    expect(service.model.calls.map(imagesIn)).toEqual([[bytes]]);
  });

  it("are read as text, inline or uploaded, in both endpoints", async () => {
    const [model, bytes] = [await service.define({ type: "llm" }), pdfOf("The total is 42 euros.")];
    const { id } = await sdk().files.create({ file: await toFile(bytes, "bill.pdf"), purpose: "user_data" });
    service.model.always("42.");
    for (const file of [{ filename: "bill.pdf", file_data: urlOf(bytes, "application/pdf") }, { file_id: id }]) {
      await sdk().chat.completions.create({ model, messages: [user([{ type: "file", file }])] });
      await sdk().responses.create({ model, input: [user([{ type: "input_file", ...file }])] });
    }
    expect(service.model.calls.map((call) => /bill\.pdf.*42 euros/.test(sent(call)))).toEqual([true, true, true, true]);
  });

  it("fill a chain's file input", async () => {
    const [model, bytes] = [await service.define({ type: "llm", signature: "scan: file -> total: float" }), photo()];
    service.model.script('{"total": 4.5}');
    const content = [{ type: "text", text: "Read this." }, imagePart(urlOf(bytes))];
    const request = { model, messages: [user(content)], response_format: { type: "json_object" } };
    const { choices } = ok(await service.send("POST", "/v1/chat/completions", request));
    expect(JSON.parse(choices[0].message.content)).toEqual({ total: 4.5 });
    expect(service.model.calls.map(imagesIn)).toEqual([[bytes]]);
  });
});

it("says to upload a file that is too large for a request of the service's own", async () => {
  const reply = await service.chat(await service.define({ type: "llm" }), "", { files: [inline(largePhoto(30_000))] });
  expect(problem(reply, "too_large").detail).toContain("POST /v1/files");
});
