import type { StoredChain } from "../../schemas/chain.js";
import type { Optimization, Trial } from "../../schemas/optimization.js";
import { find, get, route } from "../api/request.js";
import { comparisonLink } from "../batches/batch-buttons.js";
import { followJob } from "../batches/job.js";
import { changeRow, scoreRow } from "../batches/score-rows.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { refOf } from "../view/cells.js";
import { type Child, createOutlet, element, slot } from "../view/dom.js";
import { counted, formatCost, shortId, spendingOf } from "../view/format.js";
import { formatScore, progressBar } from "../view/gauges.js";
import { panel } from "../view/panel.js";
import { type Column, tableOf } from "../view/table.js";
import { proposalPanel } from "./proposal-panel.js";

const stages = new Map([
  ["before", "Measuring the original"],
  ["examples", "Trying examples"],
  ["instructions", "Trying instructions"],
  ["after", "Measuring the best candidate"],
]);

const columns: Column<Trial>[] = [
  { title: "Change", cell: ({ change }) => change, style: "prose" },
  { title: "Step", cell: ({ path }) => path && element("code", {}, path) },
  {
    title: "Outcome",
    cell: ({ outcome }) => element("span", { class: `chip ${outcome === "chosen" ? "good" : "plain"}` }, outcome),
  },
  { title: "Validation score", cell: ({ score }) => formatScore(score), style: "number" },
  { title: "Cases", cell: ({ cases }) => cases.toLocaleString(), style: "number minor" },
];

/** An optimization as it runs, and then what it proposes. */
export async function optimizationPage(id: string, { signal }: Visit): Promise<ConsolePage> {
  const first = await get<Optimization>(route`/optimizations/${id}`);
  const ref = refOf(first.chain);
  const original = ref === undefined ? undefined : await find<StoredChain>(route`/chains/${ref}`);
  const progress = element("div", { class: "progress" });
  const [scores, proposal, trials] = [element("div", { class: "outlet stack" }), createOutlet(), createOutlet()];
  const showProgress = slot(progress, progressOf);
  const showScores = slot(scores, scoresOf);
  const showProposal = slot(proposal, (spec: Optimization["spec"]) => spec && proposalPanel(spec, original, signal));
  const showTrials = slot(
    trials,
    (tried: Trial[]) => tried.length > 0 && panel("Trials", undefined, tableOf(tried, columns, "")),
  );

  const top = followJob("optimizations", first, signal, {
    outlet: createOutlet(),
    buttons: () => undefined,
    show({ stage, budget, usage, split, before, after, comparison, warnings, spec, trials }) {
      showProgress({ stage, budget, usage });
      showScores({ split, before, after, comparison, warnings });
      showProposal(spec);
      showTrials(trials);
    },
  });
  return { title: `Optimization ${shortId(id)}`, view: [top, progress, scores, proposal, trials] };
}

/** How much of its budget it has used, by the limit that is nearest. */
function progressOf({ stage, budget = {}, usage }: Pick<Optimization, "stage" | "budget" | "usage">): Child {
  const limits = [
    { used: usage.model_calls, most: budget.max_model_calls, unit: "model calls" },
    { used: (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0), most: budget.max_tokens, unit: "tokens" },
    { used: usage.cost ?? 0, most: budget.max_cost, unit: "in cost" },
  ].flatMap(({ most, ...rest }) => (most ? [{ most, ...rest }] : []));
  const [nearest] = limits.sort((one, other) => other.used / other.most - one.used / one.most);
  const spent = nearest && `${formatCost(nearest.used)} of its budget of ${formatCost(nearest.most)} ${nearest.unit}`;
  return [
    nearest && progressBar("Budget", nearest.most, { good: nearest.used }),
    element("small", {}, [stage && (stages.get(stage) ?? stage), spent].filter(Boolean).join(" · ")),
  ];
}

function scoresOf(measured: Pick<Optimization, "split" | "before" | "after" | "comparison" | "warnings">): Child {
  const { split, before, after, comparison, warnings } = measured;
  const isChanged = before && after && after.batch_id !== before.batch_id;
  const notes = [
    `These ${counted(split.held_out, "case")} played no part in the search, which learnt from ${split.training} and chose on ${split.validation}.`,
    isChanged && `Original: ${spendingOf(before.usage).join(", ")}.`,
    isChanged && `Proposed: ${spendingOf(after.usage).join(", ")}.`,
  ].map((note) => note && element("p", {}, note));
  const rows = [
    before && scoreRow("Original", before, "plain"),
    after && scoreRow("Proposed", after),
    comparison && changeRow(comparison),
    element("div", { class: "hint" }, notes),
  ];
  const cases =
    isChanged && element("a", { href: comparisonLink(after.batch_id, before.batch_id) }, "The cases side by side");
  return [
    warnings?.map(({ message }) => element("p", { class: "notice" }, message)),
    before && panel("Scores on held-out cases", cases, element("div", { class: "body" }, rows)),
  ];
}
