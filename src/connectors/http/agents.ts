import { Agent, type Dispatcher } from "undici";
import type { Settings } from "../../../schemas/settings.js";
import { isPublicAddress, literalAddress, matchHosts } from "./addresses.js";
import { openProxy, proxyFor } from "./proxy.js";
import { notPublic, publicLookup } from "./public-lookup.js";
import { type Hop, isSafeMethod } from "./request.js";

export type AgentSettings = Pick<Settings, "allow_hosts" | "outbound_proxy" | "proxies">;

/** The connections of outbound requests, which reach only public addresses and listed hosts. */
export function openAgents({ allow_hosts, outbound_proxy, proxies }: AgentSettings) {
  const isListed = matchHosts(allow_hosts);
  const opened = new Map<string, Dispatcher>();

  return {
    agentFor({ url, method }: Hop): Dispatcher {
      const listed = isListed(url);
      const address = literalAddress(url);
      if (!listed && address !== undefined && !isPublicAddress(address)) throw notPublic(url.host);
      const proxy = outbound_proxy ? proxyFor(url, proxies) : undefined;
      const key = `${listed} ${isSafeMethod(method)} ${proxy}`;
      const agent = opened.get(key) ?? openAgent(listed, isSafeMethod(method), proxy);
      opened.set(key, agent);
      return agent;
    },
    close: () => Promise.all(Array.from(opened.values(), (agent) => agent.destroy())),
  };
}

function openAgent(listed: boolean, isSafe: boolean, proxy: string | undefined): Dispatcher {
  // An unsafe request gets a connection of its own: on a reused one that the server has just closed, its fate is unknown.
  const options = { headersTimeout: 0, bodyTimeout: 0, pipelining: isSafe ? 1 : 0 };
  if (!proxy) return new Agent({ ...options, connect: listed ? {} : { lookup: publicLookup() } });
  return listed ? openProxy(proxy, options) : openProxy(proxy, options).compose(onlyToPublicHosts);
}

/** The proxy makes the connection, so the name is looked up and checked here before the proxy is told of it. */
const onlyToPublicHosts: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (request, handler) => {
  const url = new URL(request.origin ?? "");
  publicLookup()(literalAddress(url) ?? url.hostname, { all: true }, (error) => {
    // A request that never started has no controller, which undici's types leave out.
    if (error) handler.onResponseError?.(undefined as never, error);
    else dispatch(request, handler);
  });
  return true;
};
