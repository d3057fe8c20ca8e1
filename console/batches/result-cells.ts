import type { CaseResult } from "../../schemas/batch.js";
import { linkTo } from "../view/address.js";
import { valueCell } from "../view/cells.js";
import { type Child, element } from "../view/dom.js";
import { formatScore } from "../view/gauges.js";
import { statusBadge } from "../view/icons.js";

/** A case's id, which leads to its run. */
export function caseLink({ case_id, run_id }: CaseResult): HTMLElement {
  const id = element("code", { class: "case", title: case_id }, case_id);
  return run_id === undefined ? id : element("a", { href: linkTo("runs", run_id) }, id);
}

export function answerCell({ status, text, error }: CaseResult): Child {
  return [status !== "succeeded" && statusBadge(status), valueCell(error?.message ?? text)];
}

export function scoresCell({ scores }: CaseResult, withBaseline = true): Child {
  return Object.entries(scores).map(([name, { score, reason, error, baseline }]) => {
    const tone = score === undefined ? "plain" : score < 0.5 ? "bad" : "good";
    const was = withBaseline && baseline !== undefined && baseline !== score && `, was ${formatScore(baseline)}`;
    return element(
      "div",
      { class: "value" },
      element("span", { class: `chip ${tone}` }, `${name} ${formatScore(score)}`, was),
      element("p", { class: "hint" }, error?.message ?? reason),
    );
  });
}
