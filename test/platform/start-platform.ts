import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import { createServer } from "../../routes/platform/create-server.js";
import type { Server } from "../../routes/platform/server.js";
import { type Settings, settingsFileSchema } from "../../schemas/settings.js";
import { createLogger } from "../../src/service/telemetry/logger.js";

export function settingsWith({ api_key = undefined, log_level = "warn", ...file } = {}): Settings {
  const contents = settingsFileSchema.parse(file);
  return {
    ...contents,
    api_key,
    log_level,
    host: "127.0.0.1",
    port: 0,
    production: false,
    data: "",
    model_cache: "",
    allow_hosts: [],
  };
}

/** The platform on a loopback port until the test ends, with an echo route and the test's own. */
export async function startPlatform(given = {}, addRoutes = (_server: Server) => {}) {
  const settings = settingsWith(given);
  const lines = [];
  const server = await createServer(settings, createLogger(settings, { write: (line) => lines.push(line) }), {});
  server.post("/echo", { schema: { body: z.unknown() }, config: { access: "run" } }, ({ body }) => ({ body }));
  addRoutes(server);
  const url = await server.listen({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());

  /** Unlike fetch, it adds no Content-Type, and sends any Host and path as they are. */
  async function send(method, path, body?, headers = {}) {
    const [response] = await once(request(url, { method, path, headers }).end(body), "response");
    const text = (await buffer(response)).toString();
    const isJson = /json/.test(response.headers["content-type"] ?? "");
    return {
      status: response.statusCode,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }
  const echo = (body, type?, headers = {}) =>
    send("POST", "/echo", body, { ...(type && { "content-type": type }), ...headers });
  return { url, lines, send, echo };
}

/** The body of a reply that is this problem. */
export function problem(reply, status, code) {
  expect({ status: reply.status, body: reply.body }).toMatchObject({ status, body: { status, code } });
  expect(reply.headers["content-type"]).toMatch(/^application\/problem\+json/);
  return reply.body;
}
