import type { IncomingHttpHeaders } from "node:http";
import { ChainyardError } from "../../src/base/errors.js";
import { isLoopback } from "../../src/connectors/http/addresses.js";

/**
 * With no key, only this machine's own programs are trusted, and a web page is not one. A page from elsewhere shows in
 * its Origin, or, where its name was made to resolve to loopback, in the Host. Only an origin that the settings name
 * in full is trusted: `*` would hand every scope to any page.
 */
export function refuseStrangers({ host = "", origin }: IncomingHttpHeaders, trusted: string[]): void {
  if (!isLoopback(host.replace(/:\d+$/, ""))) {
    throw new ChainyardError(
      "forbidden",
      "With no key set, the Host header must be localhost or a loopback address. Set CHAINYARD_API_KEY to serve other names.",
    );
  }
  if (origin !== undefined && !trusted.includes(origin) && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    throw new ChainyardError(
      "forbidden",
      "With no key set, requests from a web page of another Origin are refused. Set CHAINYARD_API_KEY and send it.",
    );
  }
}
