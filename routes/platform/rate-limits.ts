import type { FastifyRequest } from "fastify";
import { ChainyardError } from "../../src/base/errors.js";
import type { KnownKey } from "./keyring.js";
import type { Server } from "./server.js";

/** Counts one request, and rejects once the key's minute is used up. */
type CountRequest = (request: FastifyRequest) => Promise<void>;

export async function rateLimitsOf(server: Server, keyring: KnownKey[]): Promise<Map<KnownKey, CountRequest>> {
  const limits = new Map<KnownKey, CountRequest>();
  const limited = keyring.filter((key) => key.requestsPerMinute !== undefined);
  if (limited.length > 0) await server.register(import("@fastify/rate-limit"), { global: false });
  for (const key of limited) {
    const count = server.createRateLimit({ max: key.requestsPerMinute, timeWindow: 60_000, keyGenerator: () => "key" });
    limits.set(key, async (request) => {
      const usage = await count(request);
      if (usage.isAllowed || !usage.isExceeded) return;
      const message = `This key may make ${usage.max} requests a minute (requests_per_minute). Try again in ${usage.ttlInSeconds} s.`;
      throw new ChainyardError("rate_limited", message, { retryAfterMs: usage.ttl });
    });
  }
  return limits;
}
