import { ChainyardError } from "../../../base/errors.js";

/** In order of merit. Both are Apache-2.0, from their publishers, follow instructions and have no reasoning phase. */
const defaultChoices = [
  "hf:Qwen/Qwen2.5-1.5B-Instruct-GGUF/qwen2.5-1.5b-instruct-q4_k_m.gguf",
  "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct",
];

/** The source that stands for the first of the default models that can be had. */
export const defaultLocalModel = "default";

export function choicesFor(source: string): string[] {
  return source === defaultLocalModel ? defaultChoices : [source];
}

export function isGguf(source: string): boolean {
  return /\.gguf$/i.test(source);
}

/** Whether it is `hf:owner/repo`, which is also how some providers name their own models. */
export function isRepository(source: string): boolean {
  return source.startsWith("hf:") && !isGguf(source);
}

/** What runs and traces call a local model that has no name of its own: never the path to it. */
export function nameOf(source: string): string {
  return source.replace(/^.*[/\\]/, "").replace(/\.gguf$/i, "");
}

/** The error for a model that cannot be had, which names the ways to supply one. */
export function noModel(reason: string, use: "chat" | "embedding", cause?: unknown): ChainyardError {
  const variable = use === "chat" ? "CHAINYARD_MODEL" : "CHAINYARD_EMBEDDING_MODEL";
  const ways =
    `To supply a model, set OPENAI_BASE_URL, OPENAI_API_KEY and ${variable} for any OpenAI-compatible server; ` +
    `or set ${variable} to a .gguf file, hf:owner/repo or hf:owner/repo/file.gguf; or list \`models\` in chainyard.yaml.`;
  return new ChainyardError("model_unavailable", `${reason} ${ways}`, { transient: true, cause });
}
