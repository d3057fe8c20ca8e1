import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyTypeProvider,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from "fastify";
import type { output, ZodType } from "zod";
import type { ChainyardError } from "../../src/base/errors.js";
import type { Access, Caller, Subject } from "./caller.js";

declare module "fastify" {
  interface FastifyContextConfig {
    /** Start-up fails for a route without it. */
    access?: Access;
    /** Without it, no key that is bound to a user gets in, and no restricted key where `access` is `run`. */
    subject?: Subject;
    /** The handler gets the bytes as a Buffer, whatever their type, under the route's own `bodyLimit`. */
    rawBody?: boolean;
    /** The body may hold a spec, and so an OpenAPI document beyond `limits.request_bytes`. */
    takesSpec?: boolean;
    /** Its messages may hold files as data: URLs, which do not count against `limits.request_bytes`. */
    takesFiles?: boolean;
    /** The body is read as this, whatever its Content-Type says. */
    bodyFormat?: "json" | "yaml";
    /** The body of an error in a foreign protocol's shape. Its status and headers stay the same. */
    renderError?: (error: ChainyardError) => unknown;
  }

  interface FastifySchema {
    operationId?: string;
    summary?: string;
    description?: string;
    tags?: readonly string[];
    /** Leaves the route out of the OpenAPI document. */
    hide?: boolean;
    /** For the document only: more media types of the request's body. `z.file()` stands for bytes. */
    requestMedia?: Record<string, ZodType>;
    /** For the document only: more media types of the 200 response, such as `text/event-stream`. */
    responseMedia?: Record<string, ZodType>;
    /** For the document only: named schemas that no body refers to, such as the events of a stream. */
    components?: ZodType[];
  }

  interface FastifyRequest {
    caller: Caller;
  }
}

/** Replies are not parsed on their way out, so a handler gives a schema's output, as it takes one. */
export interface ZodTypeProvider extends FastifyTypeProvider {
  validator: this["schema"] extends ZodType ? output<this["schema"]> : unknown;
  serializer: this["schema"] extends ZodType ? output<this["schema"]> : unknown;
}

export type Server = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;
