import { pipeline } from "node:stream/promises";
import { localNamespace } from "../../src/library/memory-run.js";
import { exitCodeOf } from "../batches/exit-code.js";
import { type CasesOptions, runWithProgress, withWorkbench } from "../batches/local-batch.js";
import { caseLines, totalsLine, worstOf } from "../batches/report.js";
import { formatOf, requireWritable, writeLines } from "../batches/result-files.js";
import { counted, note } from "../terminal/print.js";

interface BatchOptions extends CasesOptions {
  out?: string;
}

export async function batch(spec: string, cases: string, options: BatchOptions): Promise<number> {
  const { out } = options;
  const startedAt = Date.now();
  requireWritable(out, [spec, cases]);
  return withWorkbench({ spec, cases }, options, async ({ services, order }) => {
    const { batches } = services;
    const ended = await runWithProgress(services, order, options);
    const lines = await batches.resultFile(localNamespace, ended.id, formatOf(out ?? ""));
    await (out === undefined ? pipeline(lines, process.stdout, { end: false }) : writeLines(out, lines));
    const { failed } = ended.counts;
    const failures = failed > 0 ? await worstOf(batches.results(localNamespace, ended.id)) : [];
    if (!options.quiet)
      for (const line of [...failures.flatMap(caseLines), totalsLine(ended, Date.now() - startedAt)]) note(line);
    return exitCodeOf(ended, failed > 0 ? [`${counted(failed, "case")} failed.`] : []);
  });
}
