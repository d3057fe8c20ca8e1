import { randomBytes } from "node:crypto";
import { type LlamaContextSequence, LlamaGrammarEvaluationState, LlamaText, type Token } from "node-llama-cpp";
import type { ToolCallPart } from "../../message.js";
import type { Tool } from "../../model.js";
import { grammarOf, quoted } from "./json-grammar.js";
import type { ToolFormat } from "./tool-format.js";

/** A small model that may go on calling sometimes never stops. */
const mostCalls = 8;

export interface Sampling {
  temperature?: number;
  topP?: number;
  seed: number;
}

/** The text by which a model shows that a call begins. */
export function markerOf({ opening }: ToolFormat): string {
  const start = opening.toString().trimStart();
  return /^(<[^>]*>|\[\w+\]|.*)/.exec(start)?.[0] ?? start;
}

/** Has the model write calls after `prompt`, held to the tools' names and schemas. Gives none if its tokens run out. */
export async function writeCalls(
  sequence: LlamaContextSequence,
  prompt: LlamaText,
  { opening, beforeArguments, more }: ToolFormat,
  tools: Tool[],
  { maxTokens, signal, ...sampling }: Sampling & { maxTokens: number; signal: AbortSignal },
): Promise<ToolCallPart[]> {
  const { model } = sequence;
  const source = grammarOf((ruleFor) => {
    const each = tools.map(
      ({ name, parameters }) => `${quoted(name + beforeArguments)} ${ruleFor({ type: "object", ...parameters })}`,
    );
    return `(${each.join(" | ")})${more ? ` (${quoted(more.next)} | ${quoted(more.closing)})` : ""}`;
  });
  const grammar = await model.llama.createGrammar({ grammar: source });
  const tokens = LlamaText(prompt, opening).tokenize(model.tokenizer);
  const end = Math.min(tokens.length + maxTokens, sequence.contextSize - 2);

  const calls: ToolCallPart[] = [];
  while (calls.length < mostCalls) {
    if (tokens.length >= end) return [];
    // What the context holds already is not read again, except for one token, from which the next is predicted.
    await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
    const written: Token[] = [];
    const grammarEvaluationState = new LlamaGrammarEvaluationState({ model, grammar });
    for await (const token of sequence.evaluate(tokens.slice(sequence.nextTokenIndex), {
      ...sampling,
      grammarEvaluationState,
    })) {
      signal.throwIfAborted();
      if (tokens.length + written.push(token) >= end) return [];
    }
    const text = model.detokenize(written, true, tokens);
    tokens.push(...written);

    const goesOn = more !== undefined && text.endsWith(more.next);
    const tail = (goesOn ? more.next : more?.closing) ?? "";
    const name = text.slice(0, text.indexOf(beforeArguments));
    const given = text.slice(name.length + beforeArguments.length, text.length - tail.length);
    if (calls.some((call) => call.name === name && call.arguments === given)) break;
    calls.push({ type: "tool_call", id: `call_${randomBytes(8).toString("hex")}`, name, arguments: given });
    if (!goesOn) break;
  }
  return calls;
}
