import { isObject, type Values } from "../../schemas/json.js";
import type { HeldOutScore, Optimization, Trial } from "../../schemas/optimization.js";
import { mapChildren } from "../../schemas/spec.js";
import { counted } from "../terminal/print.js";
import { changeRow, fixed, spentText, tableLines } from "./report.js";

/** What was tried, what it gained on the held-out cases, and where the result is. */
export function optimizationLines(
  { trials, before, after, comparison, usage, spec, dataset = "" }: Optimization,
  files: { out: string; cases: string },
  elapsedMs: number,
  embeddingModel = "none",
): string[] {
  const scoreRow = (name: string, { mean, low, high, count }: HeldOutScore) => [
    name,
    fixed(mean),
    `${fixed(low)} to ${fixed(high)}`,
    counted(count, "case"),
  ];
  const measured =
    before && after && comparison
      ? tableLines([
          ["Held out", "Mean", "95% interval", ""],
          scoreRow("before", before),
          scoreRow("after", after),
          changeRow(comparison),
        ])
      : ["It ended before the best candidate was measured on the held-out cases."];
  const isChanged = trials.some(({ outcome, method }) => outcome === "chosen" && method !== undefined);
  const [name = ""] = dataset.split("@");
  return [
    ...tableLines([["", "Tried", "From", "Score", "Cases", ""], ...trials.map(trialRow)]),
    "",
    ...measured,
    "",
    `${spentText(usage, elapsedMs)}.`,
    isChanged ? `The best spec is in ${files.out}.` : `No candidate was better, so ${files.out} is the original.`,
    ...(spec && datasetsIn(spec).includes(dataset)
      ? [
          `It takes examples from the data set "${name}". Run it with --dataset ${name}=${files.cases}, or store that file under this name.`,
          embeddingModel === "none"
            ? "They are found by their words only. With CHAINYARD_EMBEDDING_MODEL set they are found by meaning too, which may gain more."
            : `They were found with CHAINYARD_EMBEDDING_MODEL=${embeddingModel}. Set that wherever the spec runs, or it may score less.`,
        ]
      : []),
  ];
}

function trialRow({ change, path = "/", parent, score, cases, outcome }: Trial, index: number): string[] {
  const what = `${change}${path === "/" ? "" : ` at ${path}`}`;
  return [String(index), what, String(parent ?? ""), fixed(score), String(cases), outcome === "scored" ? "" : outcome];
}

function datasetsIn(step: Values): unknown[] {
  const found = isObject(step.examples) ? [step.examples.dataset] : [];
  mapChildren(step, "", (child) => found.push(...datasetsIn(child)));
  return found;
}
