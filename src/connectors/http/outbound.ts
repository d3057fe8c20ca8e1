import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError, messageOf } from "../../base/errors.js";
import { decodeText } from "../../base/text/decode.js";
import { type AgentSettings, openAgents } from "./agents.js";
import { decompress } from "./decompress.js";
import { exchange, type Reply } from "./exchange.js";
import { OAuth2Client } from "./oauth2.js";
import { isRedirect, nextHop } from "./redirects.js";
import { firstHop, type Hop, isSafeMethod, type OutboundRequest, refusal } from "./request.js";
import { type Signer, sign, signerOf, withBearer, withoutSignature, withSecrets } from "./signer.js";

export type { OutboundRequest };

export interface SendOptions {
  signal: AbortSignal;
  traceparent?: string;
  /** Further bounds on where a redirect may lead. */
  allows?(url: URL): boolean;
  /** With `false`, a redirect is the response. */
  followRedirects?: boolean;
  /** For a credential with `bearer: caller`. */
  callerToken?: string;
  /** Values to remove from the response, beside the credential's. */
  secrets?: string[];
}

export interface OutboundResponse {
  status: number;
  /** With names in lower case. */
  headers: Record<string, string>;
  /** Decompressed, decoded by its charset, and with the credential's values removed. */
  body: string;
  /** The body went on past `limits.response_bytes`. */
  cut: boolean;
  redirected: boolean;
}

/**
 * The one guarded HTTP client. Any status is a response, and only a refused OAuth token is tried again. It fails with `request_not_allowed`,
 * with `tool_failed` (`undelivered` only when nothing was sent), or with the signal's reason.
 */
export interface Outbound {
  send(request: OutboundRequest, options: SendOptions): Promise<OutboundResponse>;
  /** A GET with no credential, whose body stays as bytes. */
  download(url: string, options: SendOptions): Promise<Reply>;
  close(): Promise<void>;
}

const mostRedirects = 10;

export function openOutbound(settings: AgentSettings & Pick<Settings, "credentials" | "limits">): Outbound {
  const { outbound_ms, response_bytes } = settings.limits;
  const agents = openAgents(settings);
  const closing = new AbortController();
  const credentials = new Map(
    Object.entries(settings.credentials).map(([name, credential]) => {
      const post = (request: OutboundRequest) => send(request, { signal: closing.signal, followRedirects: false });
      const client = credential.oauth2 && new OAuth2Client(name, credential.oauth2, post);
      return [name, { signer: signerOf(credential), client, isCallers: credential.bearer === "caller" }];
    }),
  );

  async function follow(first: Hop, credential: Signer | undefined, options: SendOptions) {
    const { signal, traceparent } = options;
    const deadline = performance.now() + outbound_ms;
    let hop = traceparent ? { ...first, headers: new Map(first.headers).set("traceparent", traceparent) } : first;
    let signer = credential;
    let answered = 0;
    try {
      for (;;) {
        const bounds = { signal, timeoutMs: Math.max(1, deadline - performance.now()), maxBytes: response_bytes };
        const reply = await exchange(agents.agentFor(hop), sign(hop, signer), bounds);
        answered += 1;
        const { location } = reply.headers;
        if (!isRedirect(reply.status) || location === undefined || options.followRedirects === false) {
          return { ...(await unpack(reply, hop.url, response_bytes)), redirected: answered > 1 };
        }
        if (answered > mostRedirects) {
          throw new ChainyardError("tool_failed", `${first.url.host} redirected more than ${mostRedirects} times.`);
        }
        hop = nextHop(hop, reply.status, Buffer.from(location, "latin1").toString());
        if (signer && hop.url.origin !== signer.origin) {
          hop = { ...hop, url: withoutSignature(hop.url, signer) };
          signer = undefined;
        }
        if (options.allows?.(hop.url) === false) {
          throw refusal(`A redirect leads to ${hop.url.origin}${hop.url.pathname}, which this chain may not call.`);
        }
      }
    } catch (error) {
      if (!(error instanceof ChainyardError) || error === signal.reason) throw error;
      const { undelivered, ...details } = error.details;
      const message = credential?.redactor.text(error.message) ?? error.message;
      // Whatever befalls a later hop, the first one arrived.
      throw new ChainyardError(error.code, message, answered > 0 ? details : error.details);
    }
  }

  async function sendSigned(hop: Hop, signer: Signer | undefined, options: SendOptions): Promise<OutboundResponse> {
    const { status, headers, bytes, cut, redirected } = await follow(hop, signer, options);
    const body = decodeText(bytes, /;\s*charset="?([^";\s]+)/i.exec(headers["content-type"] ?? "")?.[1]);
    const redactor = options.secrets?.length ? withSecrets(signer?.redactor, options.secrets) : signer?.redactor;
    if (!redactor) return { status, headers, body, cut, redirected };
    for (const [name, value] of Object.entries(headers)) headers[name] = redactor.text(value);
    return { status, headers, body: redactor.text(body, cut), cut, redirected };
  }

  function credentialFor(name: string, url: URL) {
    const credential = credentials.get(name);
    if (!credential) throw refusal(`No credential named "${name}" is configured.`);
    if (credential.signer.origin === url.origin) return credential;
    throw refusal(`The credential "${name}" goes only to ${credential.signer.origin}, not to ${url.origin}.`);
  }

  async function send(request: OutboundRequest, options: SendOptions): Promise<OutboundResponse> {
    const hop = firstHop(request);
    if (request.credential === undefined) return sendSigned(hop, undefined, options);
    const { signer, client, isCallers } = credentialFor(request.credential, hop.url);
    if (isCallers)
      return sendSigned(hop, withBearer(signer, options.callerToken ?? noToken(request.credential)), options);
    if (!client) return sendSigned(hop, signer, options);
    const token = await client.token(options.signal);
    const response = await sendSigned(hop, withBearer(signer, token), options);
    // A 401 did nothing, unless it came after a redirect from a request that had done its work.
    if (response.status !== 401 || (response.redirected && !isSafeMethod(hop.method))) return response;
    client.refused(token);
    return sendSigned(hop, withBearer(signer, await client.token(options.signal)), options);
  }

  return {
    send,
    download: async (url, options) => follow(firstHop({ method: "GET", url }), undefined, options),
    async close() {
      closing.abort(new ChainyardError("interrupted", "The service is shutting down."));
      await agents.close();
    },
  };
}

function noToken(credential: string): never {
  const message = `The credential "${credential}" is the caller's own. Give its token in the request, as tokens.${credential}.`;
  throw new ChainyardError("missing_input", message, { undelivered: true });
}

async function unpack(reply: Reply, url: URL, maxBytes: number): Promise<Reply> {
  const encoding = reply.headers["content-encoding"];
  if (encoding === undefined) return reply;
  try {
    return { ...reply, ...(await decompress(reply, encoding, maxBytes)) };
  } catch (error) {
    const message = `${url.host} answered ${reply.status} with a body that cannot be read: ${messageOf(error)}.`;
    throw new ChainyardError("tool_failed", message);
  }
}
