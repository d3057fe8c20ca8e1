import type { Batch, CaseResult } from "../../schemas/batch.js";
import { hasEnded } from "../api/poll.js";
import { get, getAll, route } from "../api/request.js";
import type { ConsolePage } from "../pages/page.js";
import { linkTo } from "../view/address.js";
import { chainLink, idLink, valueCell } from "../view/cells.js";
import { choiceLinks } from "../view/choice-links.js";
import { type Child, element } from "../view/dom.js";
import { counted, spendingOf } from "../view/format.js";
import { statusBadge } from "../view/icons.js";
import { pageHeading, panel } from "../view/panel.js";
import { type Column, tableOf } from "../view/table.js";
import { comparisonLink } from "./batch-buttons.js";
import { answerCell, scoresCell } from "./result-cells.js";
import { aboutIntervals, changeRow, scoreRow } from "./score-rows.js";

interface Pair {
  before: CaseResult;
  after: CaseResult;
}

const columns: Column<Pair>[] = [
  { title: "Inputs", cell: ({ after }) => valueCell(after.inputs), style: "prose" },
  { title: "Expected", cell: ({ after }) => valueCell(after.expected), style: "prose" },
  { title: "Before", cell: ({ before }) => resultCell(before), style: "prose" },
  { title: "After", cell: ({ after }) => resultCell(after), style: "prose" },
];

/** Two batches side by side, starting with the cases that got worse. */
export async function comparisonPage(id: string, against: string): Promise<ConsolePage> {
  const [before, after, earlier, later] = await Promise.all([
    get<Batch>(route`/batches/${against}`),
    get<Batch>(route`/batches/${id}`),
    getAll<CaseResult>(route`/batches/${against}/results`),
    getAll<CaseResult>(route`/batches/${id}/results`, { against }),
  ]);
  const byId = new Map(earlier.map((result) => [result.case_id, result]));
  const all = later.flatMap((after): Pair[] => {
    const before = after.paired_with === undefined ? undefined : byId.get(after.paired_with);
    return before ? [{ before, after }] : [];
  });
  const worse = all.filter(({ after }) => after.worse);
  const better = all.filter(({ after }) => after.better);
  const changed = all.filter((pair) => pair.before.text !== pair.after.text);
  const titles = {
    worse: `${worse.length} worse`,
    better: `${better.length} better`,
    changed: `${changed.length} with another answer`,
    all: `${all.length} in both`,
  };
  const { chosen, view: choices } = choiceLinks("Cases", "cases", titles, "worse");
  const pairs = { worse, better, changed, all }[chosen];
  const swap = element("a", { class: "button", href: comparisonLink(against, id) }, "Swap sides");
  const isPartial = !hasEnded(before) || !hasEnded(after);
  const view = [
    pageHeading("Two batches side by side", swap),
    isPartial && element("p", { class: "notice" }, "One of them has not ended. These are the results so far."),
    element("div", { class: "pair" }, sideOf("Before", before), sideOf("After", after)),
    scoresOf(before, after),
    choices,
    tableOf(pairs, columns, all.length === 0 ? "They have no case in common." : "There is no such case."),
  ];
  return { title: "Side by side", view };
}

function sideOf(title: string, batch: Batch): HTMLElement {
  const { id, status, chain, model, dataset, counts } = batch;
  const cases = `${counted(counts.total, "case")}${counts.failed > 0 ? `, ${counts.failed} failed` : ""}`;
  const facts = [dataset, cases, model, ...spendingOf(batch.usage)].map((fact) => !!fact && element("span", {}, fact));
  return panel(
    title,
    element("div", { class: "facts" }, idLink("batches", id), statusBadge(status)),
    element("div", { class: "body" }, element("b", {}, chainLink(chain)), element("div", { class: "facts" }, facts)),
  );
}

function scoresOf(before: Batch, after: Batch): Child {
  // The interval of a change is the service's to work out, which it does for a batch and its baseline.
  const changes = after.baseline === before.id ? after.comparison : undefined;
  const names = new Set([...Object.keys(after.scores), ...Object.keys(before.scores)]);
  const rows = [...names].map((name) => [
    element("b", {}, name),
    before.scores[name] && scoreRow("Before", before.scores[name], "plain"),
    after.scores[name] && scoreRow("After", after.scores[name]),
    changes?.[name] && changeRow(changes[name]),
  ]);
  const body = element("div", { class: "body" }, rows);
  return names.size > 0 && panel("Scores", element("small", {}, aboutIntervals), body);
}

function resultCell(result: CaseResult): Child {
  const trace = result.run_id && element("a", { class: "hint", href: linkTo("runs", result.run_id) }, "Trace");
  return [answerCell(result), scoresCell(result, false), trace];
}
