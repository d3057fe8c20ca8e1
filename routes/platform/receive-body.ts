import { Readable } from "node:stream";
import type { FastifyRequest, preHandlerHookHandler, preParsingHookHandler } from "fastify";

/** Fastify joins a body's chunks in one piece at its end, which for more than this takes too long. */
const mostBytesJoined = 4 * 1024 * 1024;

const mostBytesWithoutPause = 1024 * 1024;

const received = new WeakMap<FastifyRequest, Buffer>();

/** Puts each chunk of a long body in its place as it arrives, and leaves Fastify an empty one. */
export const receiveLongBody: preParsingHookHandler = (request, _reply, payload, done) => {
  const length = Number(request.headers["content-length"]);
  if (!(length > mostBytesJoined && length <= request.routeOptions.bodyLimit)) return done(null, payload);
  const bytes = Buffer.allocUnsafeSlow(length);
  let filled = 0;
  const receive = async () => {
    for await (const chunk of payload) filled += chunk.copy(bytes, filled);
    received.set(request, bytes.subarray(0, filled));
  };
  // Fastify compares this length with the header's.
  receive().then(() => done(null, Object.assign(Readable.from([]), { receivedEncodedLength: filled })), done);
};

export function longBodyOf(request: FastifyRequest): Buffer | undefined {
  return received.get(request);
}

/** Validating a long body takes a while, and so does its route's first look at it. Others go between the two. */
export const pauseAfterLongBody: preHandlerHookHandler = (request, _reply, done) => {
  if (Number(request.headers["content-length"]) > mostBytesWithoutPause) setImmediate(done);
  else done();
};
