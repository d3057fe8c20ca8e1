import type { CheckResult } from "../../schemas/chain.js";
import { route, send } from "../api/request.js";
import { problemOf } from "../api/service-error.js";
import { lineFinder } from "./spec-text.js";

export interface Finding {
  severity: "error" | "warning";
  line: number;
  message: string;
}

/** What the service's checker finds in a spec's text, by line. It throws where the service could not check it. */
export async function checkText(text: string): Promise<{ findings: Finding[]; result?: CheckResult }> {
  try {
    const result = await send<CheckResult>("POST", route`/check`, text);
    const lineOf = lineFinder(text);
    const placed = (severity: Finding["severity"], faults: CheckResult["errors"]) =>
      faults
        .map(({ path, message }) => ({ severity, line: lineOf(path, message), message }))
        .sort((a, b) => a.line - b.line);
    return { result, findings: [...placed("error", result.errors), ...placed("warning", result.warnings)] };
  } catch (error) {
    const { code, detail } = problemOf(error);
    if (code !== "invalid_request") throw error;
    // Text that does not parse is refused, with its line in the message.
    return {
      findings: [{ severity: "error", line: Number(/ at line (\d+)/.exec(detail)?.[1] ?? 1), message: detail }],
    };
  }
}
