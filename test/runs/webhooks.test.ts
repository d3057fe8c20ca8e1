import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../src/service/settings/read-settings.js";
import { sendJson, startApiServer } from "../support/api-server.js";
import { gives, ok, problem, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { approve, ask, llm } from "./specs.js";

const secretOf = (word) => `whsec_${Buffer.from(word.repeat(8)).toString("base64")}`;
const limits = { takeover_ms: 250, webhook_retry_ms: 20, webhook_tries: 4, webhook_ms: 1500 };
const simple = gives({ output: "naïve \0 ☃" });
const hookOf = ({ api }, more = {}) => ({ webhook: { url: `${api.url}/hook`, ...more } });
const refuse = (status) => (_, response) => sendJson(response, status, {});

/** The runs in the first deliveries, each of which must bear the secret's signature. */
async function received(service, count, secret = undefined) {
  await until(() => service.api.requests.length >= count);
  const verifier = new Webhook(secret ?? (await service.get("/v1/webhook-secret")).secret);
  return service.api.requests.map(({ body, headers }) => verifier.verify(body, headers));
}

describe("a webhook", () => {
  const service = useService(({ api }) => ({
    file: {
      limits,
      credentials: {
        hooks: { origin: api.url, headers: { "x-token": "hook-token" }, webhook_secret: secretOf("cred") },
        theirs: { origin: api.url, namespaces: ["other"] },
        shop: { origin: "http://127.0.0.1:1" },
      },
    },
  }));
  const hook = (more) => hookOf(service, more);

  test.each(["blocking", "background"])("is sent a %s run when it ends, signed", async (response_mode) => {
    const { id } = ok(await service.run(simple, {}, { response_mode, ...hook() }));
    expect(await received(service, 1)).toEqual([await service.settled(id)]);
  });

  test("is sent the run when it waits, and again when it ends, as two messages", async () => {
    const { id } = ok(await service.run(ask(), {}, hook()));
    expect((await received(service, 1))[0].waiting_for).toHaveLength(1);
    await approve(service, id);
    expect((await received(service, 2)).map(({ status }) => status)).toEqual(["waiting", "succeeded"]);
    expect(new Set(service.api.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
  });

  test("hears of a failure, and of a cancel while the run executes or waits", async () => {
    service.model.script(hang);
    const ids = [await service.submit(llm("x"), {}, hook()), ok(await service.run(ask(), {}, hook())).id];
    await until(() => service.model.calls.length);
    for (const id of ids) ok(await service.send("POST", `/v1/runs/${id}/cancel`));
    problem(await service.run({ type: "fail" }, {}, hook()), "chain_failed");
    const statuses = (await received(service, 4)).map(({ status }) => status);
    expect(statuses.sort()).toEqual(["cancelled", "cancelled", "failed", "waiting"]);
  });

  test("is sent again under the same id after silence, an error or a redirect, until it is taken", async () => {
    const answers = [() => undefined, refuse(500), (_, response) => response.writeHead(307, { location: "/x" }).end()];
    service.api.answer((request, response) => (answers.shift() ?? (() => ({})))(request, response));
    ok(await service.run(simple, {}, hook()));
    await received(service, 4);
    expect(new Set(service.api.requests.map(({ path, headers }) => path + headers["webhook-id"])).size).toBe(1);
  });

  test.each([
    [200, 1],
    [410, 1],
    [503, 4],
  ])("that is answered %i is sent %i times in all", async (status, tries) => {
    service.api.answer(refuse(status));
    ok(await service.run(simple, {}, hook()));
    await received(service, tries);
    await sleep(400);
    expect(service.api.requests).toHaveLength(tries);
  });

  test("that a shutdown cut short is sent after the restart, with the same secret", async () => {
    const { secret } = await service.get("/v1/webhook-secret");
    service.api.answer(() => (service.api.requests.length > 1 ? {} : undefined));
    ok(await service.run(simple, {}, hook()));
    await received(service, 1);
    await service.restart();
    expect(await received(service, 2, secret)).toHaveLength(2);
  });

  test("carries its credential, and is signed with that one's secret", async () => {
    ok(await service.run(simple, {}, hook({ credential: "hooks" })));
    await received(service, 1, secretOf("cred"));
    expect(service.api.requests[0].headers["x-token"]).toBe("hook-token");
  });

  test("has another secret in each namespace", async () => {
    const elsewhere = { headers: { namespace: "other" } };
    const { secret } = ok(await service.send("GET", "/v1/webhook-secret", undefined, elsewhere));
    ok(await service.run(simple, {}, hook(), elsewhere));
    await received(service, 1, secret);
    await expect(received(service, 1)).rejects.toThrow("No matching signature");
  });

  test("that cannot be used is refused before the run starts", async () => {
    const unlisted = await startApiServer();
    onTestFinished(unlisted.close);
    const refusalOf = async (more) =>
      problem(await service.run(llm("x"), {}, hook(more)), "request_not_allowed").detail;
    expect(await refusalOf({ url: unlisted.url })).toContain("CHAINYARD_ALLOW_HOSTS");
    expect(await refusalOf({ url: `http://localhost:${unlisted.port}` })).toContain("CHAINYARD_ALLOW_HOSTS");
    expect(await refusalOf({ url: `http://ada:word@${service.api.host}` })).toContain("password");
    expect(await refusalOf({ credential: "hook" })).toContain('Did you mean "hooks"?');
    expect(await refusalOf({ credential: "theirs" })).toContain("not among");
    expect(await refusalOf({ credential: "shop" })).toContain("goes only to");
    problem(await service.run(llm("x"), {}, hook({ url: "not a URL" })), "invalid_request");
    expect([unlisted.requests, service.api.requests]).toEqual([[], []]);
  });

  test.each([
    ["run", ({ id }) => `/v1/runs/${id}`],
    ["conversation", ({ conversation_id }) => `/v1/conversations/${conversation_id}`],
    ["user", () => "/v1/users/ada"],
  ])("that is undelivered goes with its %s", async (_, pathOf) => {
    const first = new Promise((resolve) => service.api.answer((_, response) => void resolve(response)));
    const run = ok(await service.chat(await service.define(simple), "hi", { user: "ada", ...hook() }));
    const response = await first;
    ok(await service.send("DELETE", pathOf(run)));
    sendJson(response, 500, {});
    await sleep(300);
    expect(service.api.requests).toHaveLength(1);
  });
});

describe("the operator's secret", () => {
  const service = useService(() => ({ env: { CHAINYARD_WEBHOOK_SECRET: secretOf("mine") } }));

  test("signs in place of the namespace's, and is shown to no one", async () => {
    ok(await service.run(simple, {}, hookOf(service)));
    await received(service, 1, secretOf("mine"));
    problem(await service.send("GET", "/v1/webhook-secret"), "conflict");
  });

  test("must be one that a receiver's library can read", () => {
    const read = () => readSettings({ CHAINYARD_WEBHOOK_SECRET: "hunter2" }, service.world.folder);
    expect(read).toThrow(/^CHAINYARD_WEBHOOK_SECRET must be whsec_/);
  });
});
