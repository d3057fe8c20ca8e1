import { type Settings, scopeSchema } from "../../schemas/settings.js";
import { Caller } from "./caller.js";
import { unknownRoute } from "./http-errors.js";
import { refuseStrangers } from "./keyless.js";
import { findKey, keyringOf } from "./keyring.js";
import { rateLimitsOf } from "./rate-limits.js";
import type { Server } from "./server.js";

/** The one gate of every route and protocol. It runs before a body is read, and sets `request.caller`. */
export async function guardRoutes(server: Server, settings: Settings): Promise<void> {
  const keyring = keyringOf(settings);
  const rateLimits = await rateLimitsOf(server, keyring);
  const keyless = keyring.length === 0;
  const everyRight = { scopes: scopeSchema.options };
  const anybody = new Caller({ scopes: [] }, undefined);

  server.addHook("onRoute", ({ method, url, config }) => {
    if (config?.access === undefined)
      throw new Error(`The route ${method} ${url} must say who may call it in config.access.`);
  });

  server.decorateRequest("caller");
  server.addHook("onRequest", (request, _reply, done) => {
    const { headers } = request.raw;
    const { access } = request.routeOptions.config;
    if (keyless) refuseStrangers(headers);
    if (access === undefined) throw unknownRoute(request);
    if (access === "public") {
      request.caller = anybody;
      return done();
    }
    const key = keyless ? undefined : findKey(keyring, headers.authorization);
    request.caller = new Caller(key ?? everyRight, headers.namespace?.toString());
    if (access !== "key") request.caller.require(access);
    const countRequest = key && rateLimits.get(key);
    return countRequest ? void countRequest(request).then(() => done(), done) : done();
  });
}
