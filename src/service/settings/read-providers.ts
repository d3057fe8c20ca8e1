import { type ProviderSettings, providerSchema } from "../../../schemas/model-settings.js";
import type { Proxies, Settings } from "../../../schemas/settings.js";
import { isGguf, isRepository } from "../../connectors/models/local/model-source.js";
import type { Variables } from "./read-environment.js";
import { wrongSetting } from "./setting-source.js";

type Providers = Settings["providers"];

/** The variables that each maker's own tools read, and the version that those add to the address. */
const makers = {
  anthropic: { key: "ANTHROPIC_API_KEY", address: "ANTHROPIC_BASE_URL", version: "v1" },
  google: { key: "GEMINI_API_KEY", address: "GOOGLE_GEMINI_BASE_URL", version: "v1beta" },
};

const keyVariables: Record<ProviderSettings["protocol"], string | undefined> = {
  openai: undefined,
  openai_responses: "OPENAI_API_KEY",
  anthropic: makers.anthropic.key,
  google: makers.google.key,
  bedrock: "AWS_BEARER_TOKEN_BEDROCK",
};

/**
 * The file's providers, and the one that the environment describes as `default`. An address and a key are never mixed
 * from two places: a shell's key must not go to the file's server.
 */
export function readProviders(file: Pick<Settings, "providers" | "models">, variables: Variables): Providers {
  const entries = Object.entries(file.providers).map(([name, own]) => [name, withCredentials(own, variables)]);
  const providers: Providers = Object.fromEntries(entries);
  const [base_url, api_key] = [variables.get("OPENAI_BASE_URL"), variables.get("OPENAI_API_KEY")];
  if (base_url !== undefined || (api_key !== undefined && providers.default === undefined)) {
    const provider = providerSchema.parse({ base_url: base_url ?? "https://api.openai.com/v1", api_key });
    return { ...providers, default: provider };
  }
  const model = variables.get("CHAINYARD_MODEL");
  if (entries.length > 0 || model === undefined) return providers;
  const id = file.models[model]?.id ?? model;
  return isGguf(id) || isRepository(id) || file.models[model]?.provider === "local"
    ? providers
    : ofAMaker(id, variables);
}

function ofAMaker(model: string, variables: Variables): Providers {
  const order = /gemini|gemma/i.test(model) ? (["google", "anthropic"] as const) : (["anthropic", "google"] as const);
  const protocol = order.find((maker) => variables.has(makers[maker].key));
  if (!protocol) return {};
  const { key, address, version } = makers[protocol];
  const base_url = variables.get(address)?.replace(/(\/v1\w*)?\/*$/, (_, given) => given ?? `/${version}`);
  const { data } = providerSchema.safeParse({ protocol, base_url, api_key: variables.get(key) });
  if (!data) throw wrongSetting(`${address} must be an http:// or https:// address.`);
  return { default: data };
}

function withCredentials(provider: ProviderSettings, variables: Variables): ProviderSettings {
  const isBedrock = provider.protocol === "bedrock";
  const region = provider.region ?? variables.get("AWS_REGION") ?? variables.get("AWS_DEFAULT_REGION");
  const own = isBedrock ? { ...provider, region } : provider;
  if (own.api_key !== undefined || own.access_key_id !== undefined) return own;
  // The environment's OpenAI key belongs to the environment's address, if it has one.
  const isElsewhere = own.base_url ?? (own.protocol === "openai_responses" && variables.has("OPENAI_BASE_URL"));
  const api_key = isElsewhere ? undefined : variables.get(keyVariables[own.protocol] ?? "");
  if (api_key !== undefined) return { ...own, api_key };
  if (!isBedrock) return own;
  // The secret only signs, and is never sent.
  return {
    ...own,
    access_key_id: variables.get("AWS_ACCESS_KEY_ID"),
    secret_access_key: variables.get("AWS_SECRET_ACCESS_KEY"),
    session_token: variables.get("AWS_SESSION_TOKEN"),
  };
}

export function readProxies(variables: Variables): Proxies | undefined {
  const read = (name: string) => variables.get(name.toLowerCase()) ?? variables.get(name);
  const [http, https] = ["HTTP_PROXY", "HTTPS_PROXY"].map((name) => {
    const address = read(name)
      ?.replace(/^(?![\w]+:\/\/)/, "http://")
      .replace(/^socks5h:/, "socks5:");
    if (address === undefined || (/^(https?|socks5):/.test(address) && URL.canParse(address))) return address;
    throw wrongSetting(`${name} must be an address such as http://proxy.example.com:3128.`);
  });
  if (http === undefined && https === undefined) return undefined;
  const except = (read("NO_PROXY") ?? "").toLowerCase().split(/[\s,]+/);
  return { http, https, except: except.filter(Boolean) };
}
