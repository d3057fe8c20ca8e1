import { inSlices } from "../../src/base/bounded/in-slices.js";
import { isLarge } from "../../src/base/bounded/json-size.js";
import { writeJsonBytes } from "../../src/base/text/write-json.js";
import type { Server } from "./server.js";

/** A large reply is written a slice at a time, so it has not been sent when `reply.send` returns: return the reply. */
export function writeLargeReplies(server: Server): void {
  server.addHook("preSerialization", (_request, reply, payload, done) => {
    if (!isLarge(payload)) return done(null, payload);
    const write = async () => {
      const bytes = await inSlices(writeJsonBytes(payload));
      // Fastify sends whatever a serializer gives, though its type allows only text.
      reply.serializer(() => bytes as never);
    };
    write().then(() => done(null, payload), done);
  });
}
