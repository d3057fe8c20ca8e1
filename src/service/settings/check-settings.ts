import { pointerTo } from "../../../schemas/json.js";
import type { ProviderSettings } from "../../../schemas/model-settings.js";
import type { Settings } from "../../../schemas/settings.js";
import { didYouMean } from "../../base/text/suggest.js";
import { isLoopback } from "../../connectors/http/addresses.js";
import type { SettingsFile } from "./read-settings-file.js";
import { wrongSetting } from "./setting-source.js";

type WrongAt = SettingsFile["wrongAt"];

/** Throws for the first setting that is well formed but does not agree with the others. */
export function checkSettings(settings: Settings, wrongAt: WrongAt): void {
  checkProviders(settings, wrongAt);
  checkModels(settings, wrongAt);
  checkKeys(settings, wrongAt);
}

function checkProviders({ providers }: Settings, wrongAt: WrongAt): void {
  for (const [name, provider] of Object.entries(providers)) {
    const need = whatIsMissing(provider);
    const pointer = pointerTo("/providers", name);
    if (need) throw wrongAt(pointer, `${pointer} needs ${need}.`);
  }
}

function whatIsMissing({ protocol, base_url, api_key, region, access_key_id, secret_access_key }: ProviderSettings) {
  if (protocol === "openai") return base_url === undefined && '"base_url", such as https://api.openai.com/v1';
  if (protocol !== "bedrock") return base_url === undefined && !api_key && '"api_key"';
  if (region === undefined && !(api_key && base_url)) return '"region", or AWS_REGION';
  const canSign = access_key_id !== undefined && secret_access_key !== undefined;
  return !api_key && !canSign && '"api_key", or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY';
}

function checkModels({ providers, models, default_model, default_embedding_model }: Settings, wrongAt: WrongAt): void {
  if (Object.hasOwn(providers, "local")) {
    throw wrongAt("/providers/local", '"local" means a model in the process, so give this provider another name.');
  }
  const providerNames = ["default", "local", ...Object.keys(providers)];
  const modelNames = Object.keys(models);
  const unlisted = (name: string, section: string, known: string[]) =>
    `names "${name}", which is not under ${section}.${didYouMean(name, known)}`;

  for (const [name, { provider, fallbacks }] of Object.entries(models)) {
    const wrong = (path: PropertyKey[], complaint: string) => {
      const pointer = pointerTo("/models", name, ...path);
      return wrongAt(pointer, `${pointer} ${complaint}`);
    };
    if (!providerNames.includes(provider)) throw wrong(["provider"], unlisted(provider, "providers", providerNames));
    for (const [index, fallback] of fallbacks.entries()) {
      if (fallback === name) throw wrong(["fallbacks", index], "names the model itself.");
      if (!modelNames.includes(fallback)) throw wrong(["fallbacks", index], unlisted(fallback, "models", modelNames));
    }
  }

  const defaults = { CHAINYARD_MODEL: default_model, CHAINYARD_EMBEDDING_MODEL: default_embedding_model };
  for (const [variable, name] of Object.entries(defaults)) {
    if (name === undefined || modelNames.length === 0 || modelNames.includes(name)) continue;
    throw wrongSetting(`${variable} ${unlisted(name, "models in the settings file", modelNames)}`);
  }
}

function checkKeys({ keys, api_key, host }: Settings, wrongAt: WrongAt): void {
  if (keys.length === 0 && api_key === undefined && !isLoopback(host)) {
    throw wrongSetting(
      `HOST is ${host}, which other machines may reach, so set CHAINYARD_API_KEY or list keys in chainyard.yaml.`,
    );
  }
  const owners = new Map(api_key === undefined ? [] : [[api_key, "CHAINYARD_API_KEY"]]);
  for (const [index, { key }] of keys.entries()) {
    const pointer = `/keys/${index}/key`;
    const owner = owners.get(key);
    if (owner !== undefined) throw wrongAt(pointer, `${pointer} is the same as ${owner}. Each key must be different.`);
    owners.set(key, pointer);
  }
}
