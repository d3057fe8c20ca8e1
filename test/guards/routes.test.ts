import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { describe, expect, test } from "vitest";
import { clientOf, ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { mark, routeCalls, stock } from "./route-calls.js";

const served = [];
subscribe("fastify.initialization", function record({ fastify }) {
  unsubscribe("fastify.initialization", record);
  fastify.addHook("onRoute", ({ method, url, config }) => {
    for (const each of [method].flat())
      served.push({ route: `${each} ${url}`, isPublic: config.access === "public", subject: config.subject });
  });
});

const allScopes = ["run", "read", "write", "approve", "keys"];
const without = (scope) => allScopes.filter((other) => other !== scope);

// Each route gets namespaces of its own, so that what one call changes is in no other's way.
const cases = Object.entries(routeCalls()).map(([route, { scopes }], index) => {
  const [ours, theirs] = [`ours-${index}`, `theirs-${index}`];
  const keyFor = (name, scopes, namespace = ours) => ({ key: `${namespace}-${name}`, namespace, scopes });
  const keys = {
    owner: keyFor("owner", allScopes),
    least: keyFor("least", scopes.length > 0 ? scopes : ["approve"]),
    maker: keyFor("maker", allScopes, `made-${index}`),
    stranger: keyFor("stranger", allScopes, theirs),
  };
  return { route, ours, keys, lacking: scopes.map((scope) => keyFor(`no-${scope}`, without(scope))) };
});

const service = useService(() => ({
  file: { keys: cases.flatMap(({ keys, lacking }) => [...Object.values(keys), ...lacking]) },
}));
const bearer = ({ key }) => ({ authorization: `Bearer ${key}` });
const clientWith = (headers) =>
  clientOf(
    () => service.running.url,
    () => ({ accept: "application/json, text/event-stream", ...headers }),
  );

const lists = ["chains", "runs", "conversations", "knowledge", "knowledge/handbook/documents"];
const everythingOf = (client) =>
  Promise.all(
    [...lists, "chains/greeter@live", "conversations/talk/messages", "webhook-secret"].map((part) =>
      client.get(`/v1/${part}`),
    ),
  );

let revoked;
function revokedKey() {
  const owner = clientWith(bearer(cases[0].keys.stranger));
  revoked ??= owner.send("POST", "/v1/keys", { scopes: allScopes }).then(async ({ body: key }) => {
    ok(await owner.send("DELETE", `/v1/keys/${key.id}`));
    return key;
  });
  return revoked;
}

function routesThat(arePublic) {
  const routes = served.filter(({ isPublic }) => isPublic === arePublic).map(({ route }) => route);
  return [...new Set(routes.map((route) => route.replace(/^HEAD/, "GET")))].sort();
}

test("every route that needs a key is tried here", () => {
  expect(routesThat(false)).toEqual(Object.keys(routeCalls()).sort());
});

test("only probes, descriptions of the API and static files need no key", () => {
  const open = /^GET \/(healthz|readyz|openapi\.json|schema\.json|docs(\/.*)?|console\/.+|)$/;
  expect(routesThat(true).filter((route) => !open.test(route))).toEqual([]);
});

describe.each(cases)("$route", ({ route, ours, keys, lacking }) => {
  test("serves only a key that has its scopes, in that key's namespace", async () => {
    service.model.always({ thought: "Nothing to do.", actions: [], done: true });
    const owner = clientWith(bearer(keys.owner));
    const stored = await stock(owner);
    const before = await everythingOf(owner);
    const [method, url] = route.split(" ");
    const { path = url, body, contentType = "text/plain", anywhere, refusal, status } = routeCalls(stored)[route];
    const type = typeof body === "string" ? { "content-type": contentType } : {};
    const call = (headers) => clientWith({ ...type, ...headers }).send(method, path, body);
    const statusFor = async (headers) => (await call(headers)).status;

    expect(await statusFor({})).toBe(401);
    expect(await statusFor(bearer({ key: `${keys.owner.key}x` }))).toBe(401);
    if (method === "GET") expect((await clientWith({}).open("HEAD", path)).status).toBe(401);
    for (const key of lacking) expect(await statusFor(bearer(key)), key.key).toBe(403);
    expect(await statusFor({ ...bearer(keys.stranger), namespace: ours })).toBe(403);

    const strange = await call(bearer(keys.stranger));
    if (refusal) expect(strange.text).toMatch(refusal);
    else if (!anywhere) expect(strange.status).toBe(404);
    else if (strange.body?.data && method === "GET") expect(strange.body.data).toEqual([]);
    else if (!status) ok(strange);
    for (const ourOwn of [mark, `"${ours}"`, before.at(-1).secret]) expect(strange.text).not.toContain(ourOwn);
    expect(await everythingOf(owner)).toEqual(before);

    const allowed = await call(bearer(keys.least));
    if (status) expect(allowed.status).toBe(status);
    else ok(allowed);
    if (refusal) expect(allowed.text).not.toMatch(refusal);
  });

  test("holds each kind of key that is made at run time to its restrictions", async () => {
    service.model.always({ thought: "Nothing to do.", actions: [], done: true });
    const owner = clientWith(bearer(keys.maker));
    const [method, url] = route.split(" ");
    const { path = url, body, scopes } = routeCalls(await stock(owner))[route];
    const { subject } = served.find((each) => each.route === route);
    const type = typeof body === "string" ? { "content-type": "text/plain" } : {};
    const call = (key) => clientWith({ ...type, ...bearer(key) }).send(method, path, body);
    const callAs = async (fields) => call(ok(await owner.send("POST", "/v1/keys", fields)));
    const runs = async () => (await owner.get("/v1/runs")).data.map(({ id, status }) => [id, status]);
    const [before, runsBefore] = [await everythingOf(owner), await runs()];

    expect((await call(await revokedKey())).status).toBe(401);
    for (const scope of scopes) expect((await callAs({ scopes: without(scope) })).status, scope).toBeOneOf([403, 404]);

    // Whatever its scopes, the key of another user and another chain sees nothing of the stock, and changes nothing.
    const outsider = await callAs({ scopes: allScopes, user: "bob", chains: ["elsewhere"] });
    expect(outsider.text).not.toContain(mark);
    if (subject === undefined) expect(outsider.status).toBe(403);
    // With no chains it may run the stock's, whose answers have the mark.
    if (subject !== "order") expect((await callAs({ scopes: allScopes, user: "bob" })).text).not.toContain(mark);
    expect(await everythingOf(owner)).toEqual(before);

    if (!scopes.includes("run")) return;
    for (const restriction of [{ chains: ["elsewhere"] }, { max_cost: { amount: 0, per: "day" } }]) {
      await callAs({ scopes, ...restriction });
      expect(await runs(), "no run is started or stopped").toEqual(runsBefore);
    }
    await callAs({ scopes, vars: { tenant: "t-1" } });
    for (const [id] of (await runs()).slice(0, -runsBefore.length))
      expect((await owner.get(`/v1/runs/${id}/request`)).vars).toMatchObject({ tenant: "t-1" });
    const { length } = await runs();
    await callAs({ scopes, store: false });
    for (const run of (await owner.get("/v1/runs")).data.slice(0, -length))
      expect(run).toMatchObject({ store: false, warnings: [{ code: "not_stored" }] });
  });
});

describe("a body cannot reach into another namespace", () => {
  const [{ ours, keys }] = cases;
  const stranger = clientWith(bearer(keys.stranger));

  test("by app_namespace", async () => {
    const body = { query: "hello", app_name: "greeter", app_namespace: ours, response_mode: "blocking" };
    expect((await stranger.send("POST", "/chat", body)).status).toBe(403);
  });

  test("by the name of a knowledge base", async () => {
    ok(await clientWith(bearer(keys.owner)).send("PUT", "/v1/knowledge/handbook", {}));
    const reply = await stranger.run({ type: "retrieve", knowledge: ["handbook"] }, { input: "rules" });
    expect(reply.body.code).toBe("not_found");
  });
});
