import type { CheckResult } from "../../schemas/chain.js";
import { type Child, element } from "../view/dom.js";
import { counted } from "../view/format.js";
import { valuesOf } from "../view/values.js";
import type { Finding } from "./check-text.js";

export function verdictBadge(findings: Finding[]): HTMLElement {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const [state, text] = errors > 0 ? ["failed", counted(errors, "error")] : ["succeeded", "valid"];
  return element("span", { class: "status", "data-state": state }, text);
}

/** The findings, each of which leads to its line, and what the checker derived from a spec that is valid. */
export function verdictView(findings: Finding[], result: CheckResult | undefined, goTo: (line: number) => void): Child {
  const items = findings.map(({ severity, line, message }) => {
    const place = element("b", {}, severity === "error" ? `Line ${line}` : `Line ${line}, warning`);
    return element("li", {}, element("button", { class: severity, click: () => goTo(line) }, place, " ", message));
  });
  const namesIn = (schema: unknown) => Object.keys(valuesOf(valuesOf(schema).properties)).join(", ") || "nothing";
  const derived = {
    Takes: namesIn(result?.input_schema),
    Gives: namesIn(result?.output_schema),
    "At most": counted(result?.max_model_calls ?? 0, "model call"),
  };
  const facts = Object.entries(derived).map(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]);
  return [
    items.length > 0 && element("ul", { class: "findings" }, items),
    result?.valid && element("dl", { class: "body" }, facts),
  ];
}
