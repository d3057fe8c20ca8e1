import ipaddr from "ipaddr.js";
import { Pool, ProxyAgent } from "undici";
import type { Proxies } from "../../../schemas/settings.js";
import { isLoopback } from "./addresses.js";

/** The proxy that a request to this URL goes through, if any. */
export function proxyFor(url: URL, proxies: Proxies | undefined): string | undefined {
  const proxy = url.protocol === "https:" ? proxies?.https : proxies?.http;
  if (!proxy) return undefined;
  // Another machine's proxy would reach its own loopback, and not ours.
  if (isLoopback(hostOf(url)) && !isLoopback(hostOf(new URL(proxy)))) return undefined;
  return proxies?.except.some((entry) => covers(entry, url)) ? undefined : proxy;
}

/** As with curl, HTTPS is tunnelled and plain HTTP is not, since many proxies allow CONNECT only to port 443. */
export function openProxy(uri: string, options: Pool.Options): ProxyAgent {
  // Without a factory, undici drops the options of the connections that it does not tunnel.
  const factory = (origin: string | URL, given: object) => new Pool(origin, { ...options, ...given });
  return new ProxyAgent({ uri, proxyTunnel: false, factory });
}

/** An entry of `NO_PROXY` is `*`, an address, a range, or a domain with its subdomains, and may name a port. */
function covers(entry: string, url: URL): boolean {
  const host = hostOf(url);
  if (entry === "*" || entry === host) return true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = ipaddr.isValid(host) ? ipaddr.parse(host) : undefined;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, domain, port] = /^\*?\.?\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (port !== undefined && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  return host === domain || host.endsWith(`.${domain}`);
}

function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|[\].]$/g, "");
}
