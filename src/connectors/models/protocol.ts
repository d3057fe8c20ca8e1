import { isObject, type Values } from "../../../schemas/json.js";
import type { Feature } from "../../../schemas/model-settings.js";
import type { FilePart } from "./message.js";
import type { CallOptions, ModelReply, ModelRequest } from "./model.js";
import type { Pace } from "./policy/pace.js";
import type { Provider } from "./provider.js";

/** One model of a provider. */
export interface RemoteModel {
  provider: Provider;
  name: string;
  id: string;
  /** The provider's `extra_body` and its own. */
  extraBody: Values | undefined;
  /** Whether it may write its reasoning between `<think>` tags. */
  thinkTags: boolean;
  pace: Pace;
  onRetry(): void;
}

/** One try at a call, without the features named. It rejects with a `ProviderFailure`, or the signal's reason. */
export type Protocol = (
  request: ModelRequest,
  options: CallOptions,
  unsupported: ReadonlySet<Feature>,
) => Promise<ModelReply>;

/** One try at embedding a batch. It gives what the server sent for each text, unchecked. */
export type EmbeddingProtocol = (texts: string[], signal: AbortSignal) => Promise<unknown[]>;

/** Objects are merged at any depth, and `null` takes a field out. */
export function mergeBody(body: object, extra: Values): Values {
  const merged = new Map<string, unknown>(Object.entries(body));
  for (const [field, value] of Object.entries(extra)) {
    const own = merged.get(field);
    if (value === null) merged.delete(field);
    else merged.set(field, isObject(own) && isObject(value) ? mergeBody(own, value) : value);
  }
  return Object.fromEntries(merged);
}

export async function bytesOf(file: FilePart, { readFile }: CallOptions): Promise<Buffer> {
  if (!readFile) throw new Error("A request with a file was made without `readFile`.");
  const { buffer, byteOffset, byteLength } = await readFile(file);
  return Buffer.from(buffer, byteOffset, byteLength);
}
