import { z } from "zod";
import { keyFilterSchema, keyPageSchema, keyRequestSchema, newKeySchema, storedKeySchema } from "../schemas/key.js";
import { callerIdSchema } from "../schemas/names.js";
import type { Keys } from "../src/service/keys/keys.js";
import type { Server } from "./platform/server.js";

const params = z.object({ id: callerIdSchema });
const config = { access: "keys", subject: "user" } as const;
const named = (operationId: string, summary: string) => ({ operationId, summary, tags: ["keys"] });

export function keyRoutes(server: Server, keys: Keys): void {
  const create = {
    ...named("createKey", "Make a key"),
    description: "It never has more than the key that makes it, and takes on that key's restrictions.",
    body: keyRequestSchema,
    response: { 201: newKeySchema },
  };
  server.post("/v1/keys", { schema: create, config }, async ({ caller, body }, reply) => {
    const key = await keys.create(caller.rights, caller.namespace, body);
    return reply.code(201).header("cache-control", "no-store").send(key);
  });

  const list = {
    ...named("listKeys", "List the keys that were made at run time"),
    querystring: keyFilterSchema,
    response: { 200: keyPageSchema },
  };
  server.get("/v1/keys", { schema: list, config }, ({ caller, query }) =>
    keys.list(caller.rights, caller.namespace, query),
  );

  const get = { ...named("getKey", "Describe a key"), params, response: { 200: storedKeySchema } };
  server.get("/v1/keys/:id", { schema: get, config }, ({ caller, params }) =>
    keys.get(caller.rights, caller.namespace, params.id),
  );

  const revoke = {
    ...named("revokeKey", "Revoke a key and those that it made, on every replica"),
    params,
    response: { 204: z.undefined() },
  };
  server.delete("/v1/keys/:id", { schema: revoke, config }, async ({ caller, params }, reply) => {
    await keys.revoke(caller.rights, caller.namespace, params.id);
    return reply.code(204).send();
  });
}
