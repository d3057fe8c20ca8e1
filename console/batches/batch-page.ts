import type { Batch, CaseResult } from "../../schemas/batch.js";
import { hasEnded } from "../api/poll.js";
import { get, route } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { valueCell } from "../view/cells.js";
import { type Child, createOutlet, element, fill, slot } from "../view/dom.js";
import { counted, shortId } from "../view/format.js";
import { progressBar } from "../view/gauges.js";
import { pagedTable } from "../view/paged-table.js";
import { panel } from "../view/panel.js";
import { problemView } from "../view/problem.js";
import type { Column } from "../view/table.js";
import { batchButtons, comparisonLink } from "./batch-buttons.js";
import { comparisonPage } from "./comparison-page.js";
import { followJob } from "./job.js";
import { answerCell, caseLink, scoresCell } from "./result-cells.js";
import { aboutIntervals, changeRow, scoreRow } from "./score-rows.js";

const columns: Column<CaseResult>[] = [
  { title: "Case", cell: caseLink },
  { title: "Inputs", cell: ({ inputs }) => valueCell(inputs), style: "prose" },
  { title: "Expected", cell: ({ expected }) => valueCell(expected), style: "prose" },
  { title: "Answer", cell: answerCell, style: "prose" },
  { title: "Scores", cell: (result) => scoresCell(result), style: "prose" },
];

/** A batch as it runs: its progress, its scores, and each case's result. */
export async function batchPage(id: string, { query, signal }: Visit): Promise<ConsolePage> {
  const against = query.get("against");
  if (against) return comparisonPage(id, against);
  const first = await get<Batch>(route`/batches/${id}`);
  const [outlet, progress, scores] = [createOutlet(), element("div", { class: "progress" }), createOutlet()];
  const showProgress = slot(progress, progressOf);
  const showScores = slot(scores, scoresOf);
  const notices = createOutlet();
  const showWarnings = slot(notices, (warnings: Batch["warnings"]) =>
    warnings?.map(({ message }) => element("p", { class: "notice" }, message)),
  );
  const results = createResults(id);
  await results.show(first);

  const top = followJob("batches", first, signal, {
    outlet,
    buttons: (batch) => batchButtons(batch, outlet),
    show(batch) {
      showProgress(batch.counts);
      showWarnings(batch.warnings);
      showScores({ id, baseline: batch.baseline, scores: batch.scores, comparison: batch.comparison });
      void results.show(batch);
    },
  });
  return { title: `Batch ${shortId(id)}`, view: [top, progress, notices, scores, results.view] };
}

function progressOf({ total, succeeded, failed }: Batch["counts"]): Child {
  const done = `${(succeeded + failed).toLocaleString()} of ${counted(total, "case")}`;
  return [
    progressBar("Cases", total, { good: succeeded, bad: failed }),
    element("small", {}, done, failed > 0 && `, of which ${failed.toLocaleString()} failed`),
  ];
}

function scoresOf({
  id,
  baseline,
  scores,
  comparison,
}: Pick<Batch, "id" | "baseline" | "scores" | "comparison">): Child {
  const rows = Object.entries(scores).map(([name, summary]) => [
    scoreRow(element("b", {}, name), summary),
    comparison?.[name] && changeRow(comparison[name]),
  ]);
  const aside = baseline
    ? element("a", { href: comparisonLink(id, baseline) }, "Side by side with its baseline")
    : element("small", {}, aboutIntervals);
  return rows.length > 0 && panel("Scores", aside, element("div", { class: "body" }, rows));
}

/** The results are read again as cases end, but while the batch runs, not under someone who is reading them. */
function createResults(id: string) {
  const view = element("div");
  let shown: string | undefined;
  let [asked, answered] = [0, 0];
  async function show(batch: Batch) {
    const now = JSON.stringify([batch.status, batch.counts]);
    if (now === shown || (!hasEnded(batch) && view.matches(":focus-within"))) return;
    shown = now;
    const turn = ++asked;
    const table = await pagedTable(
      { path: route`/batches/${id}/results` },
      columns,
      "Its cases have been erased.",
    ).catch((error) => problemView(problemOf(error)));
    if (turn < answered) return;
    answered = turn;
    fill(view, table);
  }
  return { view, show };
}
