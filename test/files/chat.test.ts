import { describe, expect, it } from "vitest";
import { application } from "../protocols/manifests.js";
import { held } from "../runs/specs.js";
import { ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { imagesIn, inline, isStored, models, photo, sendForm, sent, upload } from "./samples.js";

const service = useService(() => ({ file: { models } }));

describe("a message's files", () => {
  it("are seen while the message is in the window, and go with the conversation", async () => {
    const name = await service.define({ type: "llm", memory: { window: 1 } });
    const bytes = photo();
    service.model.always("Yes.");
    const { id, conversation_id } = ok(await service.chat(name, "", { files: [inline(bytes, "cat.png")] }));
    ok(await service.send("DELETE", `/v1/runs/${id}`));
    const second = ok(await service.chat(name, "Its colour?", { conversation_id }));
    ok(await service.chat(name, "Thanks.", { conversation_id }));
    expect(service.model.calls.map(imagesIn)).toEqual([[bytes], [bytes], []]);

    const replay = ok(await service.send("POST", `/v1/runs/${second.id}/replay`, { offline: true }));
    ok(await service.send("DELETE", `/v1/runs/${replay.id}`));
    const [{ files }] = (await service.get(`/v1/conversations/${conversation_id}/messages`)).data;
    expect(files).toMatchObject([{ name: "cat.png", media_type: "image/png", bytes: bytes.length }]);
    ok(await service.send("DELETE", `/v1/conversations/${conversation_id}`));
    expect(await isStored(service, files[0])).toBe(false);
  });

  it("are not sent to a step that does not see the conversation", async () => {
    const steps = [
      { type: "llm", memory: {} },
      { type: "llm", model: "blind", memory: { scope: "none" } },
    ];
    const bytes = photo();
    service.model.script("A cat.", "Un chat.");
    ok(await service.chat(await service.define({ type: "pipeline", steps }), "What?", { files: [inline(bytes)] }));
    expect(service.model.calls.map(imagesIn)).toEqual([[bytes], []]);
  });

  it("are named in a warning if no step has looked at them", async () => {
    service.model.script("What file?");
    const name = await service.define({ type: "llm", memory: { scope: "none" } });
    const { warnings } = ok(await service.chat(name, "Read it.", { files: [inline("Words.", "a.txt")] }));
    expect(warnings).toMatchObject([{ code: "unseen_file", message: expect.stringContaining('"a.txt"') }]);
  });

  it("fill the file input that was not given, and are sent once", async () => {
    const bytes = photo();
    service.model.script({ total: 3 });
    const name = await service.define({ type: "llm", signature: "scan: file -> total: float" });
    expect(ok(await service.chat(name, "Here.", { files: [inline(bytes)] })).outputs).toEqual({ total: 3 });
    expect(imagesIn(service.model.calls[0])).toEqual([bytes]);
    const reading = await service.define({ type: "read" });
    expect(ok(await service.chat(reading, "Here.", { files: [inline("Words.")] })).text).toBe("Words.");
  });

  it("may come with the reply to a question", async () => {
    const steps = [
      { type: "ask", message: "Your receipt, please." },
      { type: "llm", prompt: "Check it.", memory: {} },
    ];
    const name = await service.define({ type: "pipeline", steps });
    const { conversation_id } = ok(await service.chat(name, "A refund."));
    const bytes = photo();
    service.model.script("Fine.");
    expect(ok(await service.chat(name, "Here.", { conversation_id, files: [inline(bytes)] })).text).toBe("Fine.");
    expect(imagesIn(service.model.calls[0])).toEqual([bytes]);
    const { data } = await service.get(`/v1/conversations/${conversation_id}/messages`);
    expect(data.map(({ files }) => files?.length)).toEqual([undefined, undefined, 1, undefined]);
  });

  it("tell a copy of that reply from a new message", async () => {
    const steps = [
      { type: "ask", message: "Your receipt, please." },
      { type: "llm", prompt: "Check it.", memory: {} },
    ];
    const name = await service.define({ type: "pipeline", steps });
    const { id, conversation_id } = ok(await service.chat(name, "A refund."));
    const send = async (bytes, more = {}) =>
      ok(await service.chat(name, "Here.", { conversation_id, files: [inline(bytes)], ...more }));
    const [bytes, slow] = [photo(), held()];
    service.model.script(slow.reply);
    await send(bytes, { response_mode: "background" });
    const other = send(photo());
    const copy = await send(bytes, { response_mode: "background" });
    slow.release("Fine.");
    expect([copy.id === id, (await other).id === id]).toEqual([true, false]);
  });

  it("can be remembered for a later turn", async () => {
    const keep = { type: "transform", output: { output: "Kept." }, remember: { letter: "{{scan}}" } };
    const recall = { type: "read", with: { input: "{{run.state.letter}}" } };
    const picker = { type: "transform", output: { choice: "{{input}}" } };
    const inputs = { input: {}, scan: { type: ["file", "null"], default: null } };
    const name = await service.define({ type: "choice", inputs, picker, choices: { keep, recall } });
    const { id, conversation_id } = ok(await service.chat(name, "keep", { inputs: { scan: inline("Dear Bo") } }));
    ok(await service.send("DELETE", `/v1/runs/${id}`));
    expect(ok(await service.chat(name, "recall", { conversation_id })).text).toBe("Dear Bo");
  });
});

describe("in Arcadia's protocol", () => {
  const say = (body, options = {}) => service.send("POST", "/chat", { query: "What does it say?", ...body }, options);

  it("`files` are uploads", async () => {
    const app_name = await service.define({ type: "llm" });
    const { id } = await upload(service, "The fee is 250.");
    service.model.script("250.");
    ok(await say({ app_name, files: [id] }));
    expect(service.model.calls[0].text).toContain("The fee is 250.");
    expect((await say({ app_name, files: ["notes.pdf"] })).body.error).toContain('no file "notes.pdf"');
  });

  it("the placeholder base is each conversation's own files", async () => {
    const base = ["KnowledgeBase", "conversation-knowledgebase-placeholder"];
    const manifest = application("papers", base, ["KnowledgeBaseRetriever", "finder"], ["RetrievalQAChain", "qa"]);
    expect(ok(await service.send("POST", "/v1/imports/arcadia", manifest)).knowledge).toEqual([]);
    const add = (file) =>
      sendForm(service, "/chat/conversations/file", { app_name: "papers", conversation_id: "", file });
    const { conversation_id, document } = ok(await add(new File(["The code is 4711."], "code.txt")));
    expect(document).toMatchObject({ name: "code.txt" });
    expect((await add(new File(["%PDF-1.7 cut"], "cut.pdf"))).body.error).toContain("cut short");

    service.model.always("Yes.");
    const once = { headers: { "idempotency-key": "first" } };
    for (const options of [once, once, {}]) ok(await say({ app_name: "papers", conversation_id }, options));
    ok(await say({ app_name: "papers" }));
    expect(service.model.calls.map((call) => sent(call).split("4711").length - 1)).toEqual([1, 1, 0]);
  });
});
