import { readSettings } from "../../src/service/settings/read-settings.js";
import { exitCodes, type OutputOptions } from "../perform.js";
import { findingLine, findingsIn, hasErrors } from "../specs/findings.js";
import { checkNames, expandPaths, readSpecFile } from "../specs/spec-file.js";
import { storeFiles } from "../specs/store-files.js";
import { plainLogger } from "../terminal/plain-logger.js";
import { counted, printJson, say } from "../terminal/print.js";
import { withRuntime } from "../with-runtime.js";

export async function check(paths: string[], options: OutputOptions & { strict?: boolean }): Promise<number> {
  const settings = readSettings(process.env, process.cwd());
  const { json_depth } = settings.limits;
  const given = expandPaths(paths).map((path) => readSpecFile(path, json_depth));
  checkNames(given, "warning");
  const stored = await withRuntime(settings, plainLogger(settings, { quiet: true }), undefined, ({ catalog }) =>
    storeFiles(given, catalog, json_depth),
  );

  const findings = findingsIn(stored.keys());
  const valid = options.strict ? findings.length === 0 : !hasErrors(findings);
  if (options.json) {
    const chains = Array.from(stored, ([{ path, name }, runnable]) => ({
      file: path,
      name,
      valid: runnable !== undefined,
      input_schema: runnable?.chain.inputSchema,
      output_schema: runnable?.chain.outputSchema,
      max_model_calls: runnable?.chain.maxModelCalls,
    }));
    printJson({ valid, chains, findings });
  } else {
    for (const finding of findings) say(findingLine(finding));
    const errors = findings.filter(({ severity }) => severity === "error").length;
    const tally = `${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}`;
    say(`Checked ${counted(stored.size, "spec")}: ${tally}.`);
  }
  return valid ? exitCodes.done : exitCodes.failed;
}
