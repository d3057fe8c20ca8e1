import type OpenAI from "openai";
import { readPayload } from "./failure.js";
import type { Provider } from "./provider.js";

/**
 * Makes one call with the SDK, for the calls where its cost does not count. It travels as the provider's own requests
 * do, with the same limits, failures and headers, so nothing that the SDK reads from the environment is sent.
 */
export async function callSdk<T>(provider: Provider, signal: AbortSignal, call: (client: OpenAI) => Promise<T>) {
  const { default: Client } = await import("openai");
  let failure: unknown;
  const fetch = async (url: string | URL | Request, init?: RequestInit): Promise<Response> => {
    try {
      const body = typeof init?.body === "string" ? init.body : undefined;
      const response = await provider.send(new URL(String(url)).pathname, body, { signal });
      readPayload(response);
      return new Response(response.text, { headers: { "content-type": "application/json" } });
    } catch (error) {
      failure = error;
      throw error;
    }
  };
  try {
    return await call(
      new Client({ baseURL: provider.url.origin, apiKey: "unused", maxRetries: 0, logLevel: "off", fetch }),
    );
  } catch (error) {
    throw failure ?? error;
  }
}
