import { describe, expect, test } from "vitest";
import { settingsFileSchema } from "../../schemas/settings.js";
import { problem } from "../support/client.js";
import { useService } from "../support/service.js";
import { echo, useKeys } from "./use-keys.js";

const [origin, stranger] = ["https://app.example.com", "https://other.example.com"];
const from = (origin, more = {}) => ({ headers: { origin, ...more } });
const allowedIn = ({ headers }) => headers.get("access-control-allow-origin");

describe("with keys", () => {
  const service = useKeys(() => ({ file: { cors: { origins: ["https://App.example.com:443/"] } } }));
  const asking = { "access-control-request-method": "POST", "access-control-request-headers": "authorization" };

  test("a preflight needs no key, and is answered for a listed origin only", async () => {
    const preflight = (page) => service.as("").send("OPTIONS", "/v1/chains/desk/chat", undefined, from(page, asking));
    const allowed = await preflight(origin);
    expect([allowed.status, allowedIn(allowed)]).toEqual([204, origin]);
    expect(allowed.headers.get("access-control-allow-headers")).toBe("authorization");
    const refused = await preflight(stranger);
    expect([problem(refused, "forbidden").detail, allowedIn(refused)]).toEqual([expect.stringMatching(/cors/), null]);
  });

  test("a listed page can read answers, streams and refusals", async () => {
    const name = await service.define(echo);
    const listing = { jsonrpc: "2.0", id: 1, method: "tools/list" };
    const repliesTo = (page) => [
      service.run(name, { input: "hi" }, {}, from(page)),
      service.run(name, { input: "hi" }, { response_mode: "streaming" }, from(page)),
      service.send("POST", "/mcp", listing, from(page, { accept: "application/json, text/event-stream" })),
      service.as("wrong").run(name, {}, {}, from(page)),
      service.send("GET", "/nowhere", undefined, from(page)),
    ];
    for (const reply of repliesTo(origin)) expect(allowedIn(await reply)).toBe(origin);
    for (const reply of repliesTo(stranger)) expect(allowedIn(await reply)).toBeNull();
  });
});

describe("with no key", () => {
  const service = useService(() => ({ file: { cors: { origins: [origin, "*"] } } }));

  test("only an origin that is named in full gets in", async () => {
    expect((await service.send("GET", "/v1/chains", undefined, from(origin))).status).toBe(200);
    problem(await service.send("GET", "/v1/chains", undefined, from(stranger)), "forbidden");
  });
});

test.each(["app.example.com", "https://app.example.com/chat", "https://*.example.com"])("%s is no origin", (text) => {
  const { error } = settingsFileSchema.safeParse({ cors: { origins: [text] } });
  expect(error.issues[0].message).toContain("must be an origin");
});
