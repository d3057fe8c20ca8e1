import { isObject, type Values } from "../../../schemas/json.js";
import { fromJson } from "../../../schemas/json-text.js";
import type { OAuth2 } from "../../../schemas/settings.js";
import { untilAborted } from "../../base/bounded/until-aborted.js";
import { ChainyardError, messageOf, toChainyardError } from "../../base/errors.js";
import { createRedactor } from "./redactor.js";
import { formEncode, type OutboundRequest } from "./request.js";

type Post = (request: OutboundRequest) => Promise<{ status: number; body: string }>;

const earlyMs = 60_000;
const longestReason = 300;

/** The access token of the client-credentials grant (RFC 6749, 4.4). All who need one meanwhile share one request for it. */
export class OAuth2Client {
  #current: { token: string; renewAt: number } | undefined;
  #fetching: Promise<string> | undefined;
  /** Servers must take the client's secret as Basic authentication, but some take it only in the form. */
  #inForm = false;

  constructor(
    private readonly name: string,
    private readonly settings: OAuth2,
    private readonly post: Post,
  ) {}

  /** Fails as `undelivered`, since the call that needed it has not been sent. */
  async token(signal: AbortSignal): Promise<string> {
    if (this.#current && Date.now() < this.#current.renewAt) return this.#current.token;
    this.#fetching ??= this.#fetch().finally(() => {
      this.#fetching = undefined;
    });
    return untilAborted(this.#fetching, signal).catch((error: unknown) => {
      throw toChainyardError(error).with({ undelivered: true });
    });
  }

  /** Only the first of many calls that were refused with one token leads to a new one. */
  refused(token: string): void {
    if (this.#current?.token === token) this.#current = undefined;
  }

  async #fetch(): Promise<string> {
    const askedAt = Date.now();
    let reply = await this.#ask(this.#inForm);
    if (reply.status === 400 || reply.status === 401) {
      const other = await this.#ask(!this.#inForm);
      if (other.status < 300) [reply, this.#inForm] = [other, !this.#inForm];
    }
    const { access_token: token, expires_in, error, error_description } = fieldsOf(reply.body);
    if (reply.status >= 300 || typeof token !== "string" || !/^[\x20-\x7e]+$/.test(token)) {
      const said = [error, error_description].filter((part) => typeof part === "string").join(": ");
      const transient = reply.status === 429 || reply.status >= 500;
      throw this.#failure(`its token_url answered ${reply.status} (${said || "no access_token"}).`, transient);
    }
    // With no lifetime given, it serves until it is refused.
    const lifeMs = Number(expires_in ?? Number.NaN) * 1000;
    const renewAt = Number.isFinite(lifeMs)
      ? askedAt + lifeMs - Math.min(earlyMs, lifeMs / 5)
      : Number.POSITIVE_INFINITY;
    this.#current = { token, renewAt };
    return token;
  }

  #ask(inForm: boolean): ReturnType<Post> {
    const { token_url, client_id, client_secret, scope, audience } = this.settings;
    const fields = { grant_type: "client_credentials", scope, audience, ...(inForm && { client_id, client_secret }) };
    const body = new URLSearchParams();
    for (const [name, value] of Object.entries(fields)) if (value !== undefined) body.set(name, value);
    const headers = {
      accept: "application/json",
      "content-type": "application/x-www-form-urlencoded",
      ...(!inForm && { authorization: this.#basic() }),
    };
    return this.post({ method: "POST", url: token_url, headers, body: body.toString() }).catch((error: unknown) => {
      throw this.#failure(messageOf(error), toChainyardError(error).details.transient);
    });
  }

  #basic(): string {
    const { client_id, client_secret } = this.settings;
    return `Basic ${Buffer.from(`${formEncode(client_id)}:${formEncode(client_secret)}`).toString("base64")}`;
  }

  #failure(reason: string, transient: boolean | undefined): ChainyardError {
    const shown = createRedactor([this.settings.client_secret, this.#basic()]).text(reason).slice(0, longestReason);
    return new ChainyardError("tool_failed", `The credential "${this.name}" got no token: ${shown}`, { transient });
  }
}

function fieldsOf(body: string): Values {
  try {
    const fields = fromJson(body);
    return isObject(fields) ? fields : {};
  } catch {
    return {};
  }
}
