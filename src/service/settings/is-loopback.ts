import { isIPv4 } from "node:net";

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|\[::1\])$/i.test(host) || (host.startsWith("127.") && isIPv4(host));
}
