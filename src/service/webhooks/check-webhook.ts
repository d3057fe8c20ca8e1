import type { Webhook } from "../../../schemas/run-request.js";
import type { Credential, Settings } from "../../../schemas/settings.js";
import { didYouMean } from "../../base/text/suggest.js";
import { isPublicAddress, literalAddress, matchHosts } from "../../connectors/http/addresses.js";
import { notPublic } from "../../connectors/http/public-lookup.js";
import { parseHttpUrl, refusal } from "../../connectors/http/request.js";

/** Gives the webhook's credential, or throws `request_not_allowed` for all that is wrong without asking the network. */
export function checkWebhook(
  webhook: Webhook,
  namespace: string,
  { allow_hosts, credentials }: Pick<Settings, "allow_hosts" | "credentials">,
): Credential | undefined {
  const url = parseHttpUrl(webhook.url);
  const address = literalAddress(url);
  const isPrivate = address === undefined ? /(^|\.)localhost\.?$/.test(url.hostname) : !isPublicAddress(address);
  if (isPrivate && !matchHosts(allow_hosts)(url)) throw notPublic(`The webhook's host ${url.host}`);

  const name = webhook.credential;
  if (name === undefined) return undefined;
  const offered = new Map(Object.entries(credentials).filter(([, { namespaces }]) => namespaces.includes(namespace)));
  const credential = offered.get(name);
  if (credential?.bearer)
    throw refusal(`The webhook's credential "${name}" is a caller's token, which ends with its run.`);
  if (credential?.origin === url.origin) return credential;
  throw refusal(
    credential
      ? `The webhook's credential "${name}" goes only to ${credential.origin}, not to ${url.origin}.`
      : `The webhook's credential "${name}" is not among those of the namespace "${namespace}".${didYouMean(name, offered.keys())}`,
  );
}
