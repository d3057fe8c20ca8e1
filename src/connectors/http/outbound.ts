import { Agent } from "undici";
import type { Credential, Settings } from "../../../schemas/settings.js";
import { ChainyardError, messageOf } from "../../base/errors.js";
import { decodeText } from "../../base/text/decode.js";
import { isPublicAddress, literalAddress, matchHosts } from "./addresses.js";
import { decompress } from "./decompress.js";
import { exchange, type Reply } from "./exchange.js";
import { notPublic, publicLookup } from "./public-lookup.js";
import { createRedactor, type Redactor } from "./redactor.js";
import { isRedirect, nextHop } from "./redirects.js";
import { firstHop, type Hop, isSafeMethod, type OutboundRequest, refusal, withQuery } from "./request.js";

export type { OutboundRequest };

export interface SendOptions {
  signal: AbortSignal;
  traceparent?: string;
  /** Further bounds on where a redirect may lead. */
  allows?(url: URL): boolean;
  /** With `false`, a redirect is the response. */
  followRedirects?: boolean;
}

export interface OutboundResponse {
  status: number;
  /** With names in lower case. */
  headers: Record<string, string>;
  /** Decompressed, decoded by its charset, and with the credential's values removed. */
  body: string;
  /** The body went on past `limits.response_bytes`. */
  cut: boolean;
}

/**
 * The one guarded HTTP client. Any status is a response, and nothing is retried. It fails with `request_not_allowed`,
 * with `tool_failed` (`undelivered` only when nothing was sent), or with the signal's reason.
 */
export interface Outbound {
  send(request: OutboundRequest, options: SendOptions): Promise<OutboundResponse>;
  /** A GET with no credential, whose body stays as bytes. */
  download(url: string, options: SendOptions): Promise<Reply>;
  close(): Promise<void>;
}

interface Signer extends Credential {
  redactor: Redactor;
}

const mostRedirects = 10;
const defaultHeaders = [
  ["user-agent", "chainyard"],
  ["accept", "*/*"],
  ["accept-encoding", "gzip, deflate, br"],
] as const;

export function openOutbound(settings: Pick<Settings, "allow_hosts" | "credentials" | "limits">): Outbound {
  const { outbound_ms, response_bytes } = settings.limits;
  const isListed = matchHosts(settings.allow_hosts);
  const agents = { listed: openAgents({}), public: openAgents({ lookup: publicLookup() }) };
  const signers = new Map<string, Signer>();
  for (const [name, credential] of Object.entries(settings.credentials)) {
    const redactor = createRedactor([...Object.values(credential.headers), ...Object.values(credential.query)]);
    signers.set(name, { ...credential, redactor });
  }

  function agentFor({ url, method }: Hop): Agent {
    const listed = isListed(url);
    const address = literalAddress(url);
    if (!listed && address !== undefined && !isPublicAddress(address)) throw notPublic(url.host);
    return agents[listed ? "listed" : "public"][isSafeMethod(method) ? "pooled" : "fresh"];
  }

  async function follow(first: Hop, credential: Signer | undefined, options: SendOptions): Promise<Reply> {
    const { signal, traceparent } = options;
    const deadline = performance.now() + outbound_ms;
    let hop = traceparent ? { ...first, headers: new Map(first.headers).set("traceparent", traceparent) } : first;
    let signer = credential;
    let answered = 0;
    try {
      for (;;) {
        const bounds = { signal, timeoutMs: Math.max(1, deadline - performance.now()), maxBytes: response_bytes };
        const reply = await exchange(agentFor(hop), sign(hop, signer), bounds);
        answered += 1;
        const { location } = reply.headers;
        if (!isRedirect(reply.status) || location === undefined || options.followRedirects === false) {
          return await unpack(reply, hop.url, response_bytes);
        }
        if (answered > mostRedirects) {
          throw new ChainyardError("tool_failed", `${first.url.host} redirected more than ${mostRedirects} times.`);
        }
        hop = nextHop(hop, reply.status, Buffer.from(location, "latin1").toString());
        if (signer && hop.url.origin !== signer.origin) {
          hop = { ...hop, url: withoutSecrets(hop.url, signer) };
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

  function signerFor(name: string, url: URL): Signer {
    const signer = signers.get(name);
    if (!signer) throw refusal(`No credential named "${name}" is configured.`);
    if (signer.origin === url.origin) return signer;
    throw refusal(`The credential "${name}" goes only to ${signer.origin}, not to ${url.origin}.`);
  }

  return {
    async send(request, options) {
      const hop = firstHop(request);
      const signer = request.credential === undefined ? undefined : signerFor(request.credential, hop.url);
      const { status, headers, bytes, cut } = await follow(hop, signer, options);
      const body = decodeText(bytes, /;\s*charset="?([^";\s]+)/i.exec(headers["content-type"] ?? "")?.[1]);
      if (!signer) return { status, headers, body, cut };
      for (const [name, value] of Object.entries(headers)) headers[name] = signer.redactor.text(value);
      return { status, headers, body: signer.redactor.text(body, cut), cut };
    },
    download: async (url, options) => follow(firstHop({ method: "GET", url }), undefined, options),
    async close() {
      await Promise.all(Object.values(agents).flatMap(({ pooled, fresh }) => [pooled.destroy(), fresh.destroy()]));
    },
  };
}

/** An unsafe request gets a connection of its own: on a reused one that the server has just closed, its fate is unknown. */
function openAgents(connect: Agent.Options["connect"]) {
  const options = { connect, headersTimeout: 0, bodyTimeout: 0 };
  return { pooled: new Agent(options), fresh: new Agent({ ...options, pipelining: 0 }) };
}

function sign(hop: Hop, credential: Credential | undefined): Hop {
  const headers = new Map<string, string>([...defaultHeaders, ...hop.headers]);
  if (!credential) return { ...hop, headers };
  // A part of a response could hold a part of an echoed secret, which would not be recognised.
  headers.delete("range");
  for (const [name, value] of Object.entries(credential.headers)) headers.set(name.toLowerCase(), value);
  const query = Object.entries(credential.query).map(([name, value]) => [name, [value]] as const);
  return { ...hop, headers, url: withQuery(hop.url, query) };
}

/** A server that redirects elsewhere often copies the query along, key and all. */
function withoutSecrets(url: URL, { query, redactor }: Signer): URL {
  const isClean = ({ href }: URL) => redactor.text(href) === href;
  if (isClean(url)) return url;
  const stripped = withQuery(url, new Map(Object.keys(query).map((name) => [name, []])));
  if (isClean(stripped)) return stripped;
  throw refusal("A redirect would carry the credential to another origin.");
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
