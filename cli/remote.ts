import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import type { ZodType } from "zod";
import { fromJson, toJson } from "../schemas/json-text.js";
import { nameSchema } from "../schemas/names.js";
import { problemSchema } from "../schemas/problem.js";
import { ChainyardError, isErrorCode, messageOf } from "../src/base/errors.js";
import { readEnvironment } from "../src/service/settings/read-environment.js";
import { isServerUnusable, type OutputOptions } from "./perform.js";
import { required } from "./read-arguments.js";

export interface RemoteOptions extends OutputOptions {
  url?: string;
  key?: string;
  namespace?: string;
}

const mostTries = 4;
const longestPauseSeconds = 60;

/** A server's API. Its errors are thrown as its own, and a reply of another shape means that the address is wrong. */
export class Remote {
  private readonly url: string;
  private readonly headers: Record<string, string> = {};

  /** What the options leave out comes from the environment and `.env`. */
  constructor(options: RemoteOptions) {
    const variables = readEnvironment(process.env, process.cwd());
    const {
      url = variables.get("CHAINYARD_URL") ?? `http://127.0.0.1:${variables.get("PORT") ?? 8081}`,
      key = variables.get("CHAINYARD_API_KEY"),
      namespace = variables.get("CHAINYARD_NAMESPACE"),
    } = options;
    if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url))
      throw new ChainyardError("invalid_request", "The server's address must look like http://127.0.0.1:8081.");
    if (key !== undefined && !/^[!-~]+$/.test(key))
      throw new ChainyardError("invalid_request", "The key must be ASCII, and have no spaces.");
    this.url = url.replace(/\/+$/, "");
    if (key !== undefined) this.headers.authorization = `Bearer ${key}`;
    if (namespace !== undefined) this.headers.namespace = required(nameSchema, namespace, "The namespace");
  }

  /** Sends bytes as they are, and any other body as JSON. A busy server is asked again when it says to. */
  async send<Reply>(
    shape: ZodType<Reply>,
    method: "GET" | "PUT" | "POST" | "DELETE",
    path: string,
    body?: object,
  ): Promise<Reply> {
    const type = Buffer.isBuffer(body) ? "application/octet-stream" : "application/json";
    const headers = body === undefined ? this.headers : { ...this.headers, "content-type": type };
    const sent = Buffer.isBuffer(body) ? body : toJson(body);
    for (let tries = 1; ; tries++) {
      const { status, pause, text } = await this.exchange(path, { method, headers, body: sent });
      if (status < 300) return this.parse(shape, status, text);
      if (![429, 503].includes(status) || !(pause <= longestPauseSeconds) || tries === mostTries)
        throw this.errorOf(status, text);
      await sleep(pause * 1000);
    }
  }

  /** Gives nothing where there is no such thing. */
  find<Reply>(shape: ZodType<Reply>, path: string): Promise<Reply | undefined> {
    return this.send(shape, "GET", path).catch((error: unknown) => {
      if (aboutTheRequest(error).code === "not_found") return undefined;
      throw error;
    });
  }

  private async exchange(path: string, options: Parameters<typeof request>[1]) {
    try {
      // Embedding a long document can take any time.
      const { statusCode, headers, body } = await request(this.url + path, { ...options, headersTimeout: 0 });
      return { status: statusCode, pause: Number(headers["retry-after"]), text: await body.text() };
    } catch (cause) {
      const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause).trim();
      throw this.absent(`cannot be reached (${reason})`);
    }
  }

  private parse<Reply>(shape: ZodType<Reply>, status: number, text: string): Reply {
    try {
      return shape.parse(status === 204 ? undefined : fromJson(text));
    } catch {
      throw this.absent(`answered with status ${status}, and not as Chainyard does`);
    }
  }

  private errorOf(status: number, text: string): ChainyardError {
    const data = this.parse(problemSchema, status, text);
    const advice = data.code === "unauthorized" ? " Give --key, or set CHAINYARD_API_KEY." : "";
    const code = isErrorCode(data.code) ? data.code : "internal_error";
    return new ChainyardError(code, data.detail + advice, { errors: data.errors });
  }

  private absent(complaint: string): ChainyardError {
    const message = `${this.url} ${complaint}. Start the server with "chainyard serve", or give its address with --url.`;
    return new ChainyardError("not_found", message, { undelivered: true });
  }
}

/** The error, if it is about what was sent. Any other ends the command. */
export function aboutTheRequest(error: unknown): ChainyardError {
  if (error instanceof ChainyardError && !isServerUnusable(error)) return error;
  throw error;
}
