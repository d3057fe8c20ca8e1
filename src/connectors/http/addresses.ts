import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

const globalUnicast = "2000::/3";
const wellKnownNat64 = "64:ff9b::/96";
/** Azure's host agent, the one metadata service that sits in public address space. */
const azureWireServer = "168.63.129.16";

/** Whether an IP address is an ordinary one on the internet. One that wraps an IPv4 address is judged by that. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === "unicast" && address.toString() !== azureWireServer;
  const bytes = address.toByteArray();
  if (address.match(ipaddr.IPv6.parseCIDR(wellKnownNat64))) return isPublicAddress(bytes.slice(12).join("."));
  if (address.range() === "6to4") return isPublicAddress(bytes.slice(2, 6).join("."));
  return address.range() === "unicast" && address.match(ipaddr.IPv6.parseCIDR(globalUnicast));
}

/** Whether a host is this machine beyond doubt. Systems differ on an address in octal, so only the usual forms count. */
export function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[(.*)\]$/, "$1");
  return (
    bare.toLowerCase() === "localhost" ||
    (isIP(bare) > 0 && ipaddr.isValid(bare) && ipaddr.process(bare).range() === "loopback")
  );
}

/** The IP address that a URL names outright. Parsing has already turned octal, hex and short forms into the usual one. */
export function literalAddress(url: URL): string | undefined {
  const host = url.hostname.startsWith("[") ? url.hostname.slice(1, -1) : url.hostname;
  return isIP(host) ? host : undefined;
}

/** Entries are `host` or `host:port`, and match a URL's host by name, never by what it resolves to. */
export function matchHosts(entries: readonly string[]): (url: URL) => boolean {
  const listed = new Set(
    entries.flatMap((entry) => {
      const written = isIP(entry) === 6 ? `[${entry}]` : entry;
      const hostname = URL.parse(`http://${written}`)?.hostname;
      const port = /:(\d+)$/.exec(written)?.[1];
      if (!hostname) return [];
      return port === undefined ? hostname : `${hostname}:${Number(port)}`;
    }),
  );
  return ({ hostname, port, protocol }) =>
    listed.has(hostname) || listed.has(`${hostname}:${port || (protocol === "https:" ? 443 : 80)}`);
}
