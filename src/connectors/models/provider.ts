import { type Dispatcher, Pool } from "undici";
import type { Limits } from "../../../schemas/limits.js";
import type { ProviderSettings } from "../../../schemas/model-settings.js";
import type { Settings } from "../../../schemas/settings.js";
import { openProxy, proxyFor } from "../http/proxy.js";
import { createRedactor } from "../http/redactor.js";
import { Admission } from "./policy/admission.js";

/** One server of models: its address, its connections, and the turns that its calls take. */
export class Provider {
  readonly url: URL;
  /** The address without its query, to which a route is added. */
  readonly baseUrl: string;
  readonly limits: Limits;
  readonly admission: Admission;
  readonly dispatcher: Dispatcher;
  private readonly proxy: string | undefined;
  private readonly opened: Dispatcher[] = [];

  constructor(
    readonly name: string,
    readonly settings: ProviderSettings,
    { limits, proxies }: Pick<Settings, "limits" | "proxies">,
  ) {
    this.url = new URL(settings.base_url ?? usualAddress(settings));
    this.baseUrl = this.url.origin + this.url.pathname.replace(/\/+$/, "");
    this.limits = limits;
    this.admission = new Admission(settings);
    this.proxy = proxyFor(this.url, proxies);
    this.dispatcher = this.connect();
  }

  /** A set of connections that is closed with the provider. */
  connect(maxResponseSize?: number): Dispatcher {
    // Keep-alives defeat undici's own timeouts, so each call keeps the time itself.
    const options = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize };
    const dispatcher = this.proxy ? openProxy(this.proxy, options) : new Pool(this.url.origin, options);
    this.opened.push(dispatcher);
    return dispatcher;
  }

  withoutSecrets(message: string): string {
    const { api_key = "", headers = {}, secret_access_key = "", session_token = "" } = this.settings;
    const values = [...Object.values(headers), ...this.url.searchParams.values(), secret_access_key, session_token];
    // OpenAI echoes the ends of a wrong key, and a server that cannot use a file may quote its base64.
    return createRedactor([api_key, ...values.filter((value) => value.length >= 8)])
      .text(message)
      .replace(/\bsk-[\w*-]{8,}/g, "[redacted]")
      .replace(/(?<=;base64,)[\w+/\\=]+|[A-Za-z\d+/\\]{200,}=*/g, "[file]");
  }

  async close(): Promise<void> {
    await Promise.all(this.opened.map((dispatcher) => dispatcher.destroy()));
  }
}

function usualAddress({ protocol, region }: ProviderSettings): string {
  switch (protocol) {
    case "openai":
    case "openai_responses":
      return "https://api.openai.com/v1";
    case "anthropic":
      return "https://api.anthropic.com/v1";
    case "google":
      return "https://generativelanguage.googleapis.com/v1beta";
    case "bedrock":
      return `https://bedrock-runtime.${region}.amazonaws.com`;
  }
}
