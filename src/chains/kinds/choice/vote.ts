import type { ChoiceSpec } from "../../../../schemas/kinds/choice.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { Labelled } from "./labelled-examples.js";

/** A vote weighs its score to this power, so that one close example outweighs several distant ones. */
const sharpness = 4;
/** Below this score the nearest example is only a weak match. */
const weakScore = 0.3;

/**
 * The label that the nearest examples vote for, or nothing where none is like the input. The confidence is that label's
 * share of the vote, and less where even the nearest is a weak match.
 */
export function vote(examples: Labelled[]): { label: string; confidence: number } | undefined {
  const weights = new Map<string, number>();
  for (const { label, score } of examples) weights.set(label, (weights.get(label) ?? 0) + score ** sharpness);
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  const [winner] = [...weights].sort(([, a], [, b]) => b - a);
  if (!winner || total === 0) return undefined;
  const [label, weight] = winner;
  return { label, confidence: (weight / total) * Math.min((examples[0]?.score ?? 0) / weakScore, 1) };
}

export function checkVote({ by, examples = [], tools, min_confidence }: ChoiceSpec, compiler: CompileContext): void {
  if (by !== "examples") {
    if (min_confidence !== undefined) compiler.warn("min_confidence", "unused_field", "is for `by: examples`.");
    return;
  }
  if (Array.isArray(examples) && examples.length === 0)
    compiler.error("examples", "missing_field", "is required with `by: examples`.");
  if (tools)
    compiler.error("by", "invalid_field", "cannot be examples for tools, since a vote writes no action_input.");
}
