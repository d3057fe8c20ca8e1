import type { FastifyRequest, RouteOptions } from "fastify";
import { isObject } from "../../schemas/json.js";
import type { Page } from "../../schemas/page.js";
import type { Rights } from "../../schemas/rights.js";
import { type Run, runPageSchema, runSchema } from "../../schemas/run.js";
import type { Settings } from "../../schemas/settings.js";
import { hasCode } from "../../src/base/errors.js";
import type { Keys } from "../../src/service/keys/keys.js";
import { shownRun } from "../../src/service/keys/shown.js";
import type { Runs } from "../../src/service/runs/runs.js";
import { Caller } from "./caller.js";
import { unknownRoute } from "./http-errors.js";
import { refuseStrangers } from "./keyless.js";
import { Keyring } from "./keyring.js";
import { RateLimits } from "./rate-limits.js";
import type { Server } from "./server.js";

/** What the gate looks up. */
export interface GateServices {
  keys: Pick<Keys, "find">;
  runs: Pick<Runs, "get">;
}

/** The one gate of every route and protocol. It runs before a body is read, and sets `request.caller`. */
export function guardRoutes(server: Server, settings: Settings, { keys, runs }: GateServices): void {
  const keyring = new Keyring(settings, keys);
  const rateLimits = new RateLimits();
  const anybody = new Caller({ scopes: [] }, undefined);

  server.addHook("onRoute", (route) => {
    const { method, url, config } = route;
    if (config?.access === undefined)
      throw new Error(`The route ${method} ${url} must say who may call it in config.access.`);
    if (config.subject === "run") guardRun(route, runs);
    if (config.subject === "run" || config.subject === "user") limitShownRuns(route);
  });

  server.decorateRequest("caller");
  server.addHook("onRequest", (request, _reply, done) => {
    const { headers } = request.raw;
    const { access, subject } = request.routeOptions.config;
    if (keyring.isOpen) refuseStrangers(headers, settings.cors.origins);
    if (access === undefined) throw unknownRoute(request);
    if (access === "public") {
      request.caller = anybody;
      return done();
    }
    const admit = (rights: Rights) => {
      request.caller = new Caller(rights, headers.namespace?.toString());
      request.caller.enter(access, subject);
      rateLimits.count(rights);
    };
    const rights = keyring.find(headers.authorization);
    if (rights instanceof Promise) return void rights.then(admit).then(() => done(), done);
    admit(rights);
    done();
  });
}

/** Has the route refuse the run of its `id`, unless that is the caller's to reach. */
function guardRun(route: RouteOptions, runs: GateServices["runs"]): void {
  const check = async ({ caller, params, routeOptions }: FastifyRequest) => {
    const { access = "key" } = routeOptions.config;
    if (access === "public" || caller.reachesEveryRun(access)) return;
    const id = String(isObject(params) && params.id);
    const run = await runs.get(caller.namespace, id).catch((error: unknown) => {
      if (hasCode(error, "not_found")) return undefined;
      throw error;
    });
    caller.reach(access, id, run);
  };
  route.preHandler = [check, ...[route.preHandler ?? []].flat()];
}

/** Has a route that answers with a run, or a page of them, show only what the caller may see of each. */
function limitShownRuns(route: RouteOptions): void {
  const { response } = route.schema ?? {};
  const schema = isObject(response) ? response[200] : undefined;
  if (schema !== runSchema && schema !== runPageSchema) return;
  const limit = async ({ caller: { rights } }: FastifyRequest, _reply: unknown, sent: unknown) => {
    // An error is sent as text, so only what the schema describes comes here.
    const body = sent as Run | Page<Run>;
    return "data" in body ? { ...body, data: body.data.map((run) => shownRun(rights, run)) } : shownRun(rights, body);
  };
  route.preSerialization = [...[route.preSerialization ?? []].flat(), limit];
}
