import { type Command, Option } from "commander";
import { collect, numberFrom, wholeNumber } from "../option-values.js";
import { perform } from "../perform.js";

/** The commands that run a spec on a file of cases. */
export function batchCommands(program: Command): void {
  const onCases = (name: string, description: string, mostCalls?: number) =>
    program
      .command(name)
      .description(description)
      .argument("<spec>", "the spec's file")
      .argument("<cases>", "a CSV, XLSX, JSON or JSON Lines file")
      .option("--model <name>", "stands in for the default model in the chain")
      .option("--replace <path=file>", "a stand-in for the step at this path; may be repeated", collect)
      .option("--concurrency <cases>", "the most cases at once", (text) =>
        numberFrom(1, 1000)(String(wholeNumber(text))),
      )
      .option("--max-calls <count>", "the most model calls in all", wholeNumber, mostCalls)
      .option("--max-cost <amount>", "the most that the model calls may cost in all", numberFrom(0))
      .option("--dataset <name=file>", "a data set that the spec names; may be repeated", collect)
      .option("--knowledge <name=folder>", "a knowledge base that the spec names; may be repeated", collect)
      .option("-q, --quiet", "do not show the progress");
  const scorer = ["--scorer <file>", "a scorer's spec, or match; may be repeated (default: match)", collect] as const;
  const effects = ["--allow-effects", "make unsafe calls even though the cases are scored"] as const;
  const out = ["--out <file>", "write each case's result, as JSON Lines or to a .csv"] as const;

  onCases("eval", "score a spec on a file of cases, with no server")
    .option(...scorer)
    .option(...effects)
    .option(...out)
    .option("--baseline <file>", "compare with the JSON Lines of an earlier --out, and reuse its calls")
    .option("--no-reuse", "make every call afresh, and keep none beside --out")
    .option("--min-score <score>", "fail if a scorer's mean is below this", numberFrom(0, 1))
    .option("--junit <file>", "write a JUnit report")
    .option("--json", "print the batch as JSON, in place of the report")
    .action((spec, cases, options) =>
      perform(options, async () => (await import("../commands/evaluate.js")).evaluate(spec, cases, options)),
    );

  onCases("batch", "run a spec on a file of cases, with no server")
    .option(...effects)
    .option(...out)
    .action((spec, cases, options) =>
      perform(options, async () => (await import("../commands/batch.js")).batch(spec, cases, options)),
    );

  onCases("optimize", "find better examples and instructions for a spec, with no server", 500)
    .requiredOption("--out <file>", "write the best spec, as YAML or to a .json")
    .option(...scorer)
    .addOption(new Option("--method <name>", "use only this method").choices(["examples", "instructions"]))
    .option("--teacher <name>", "the model that rewrites instructions (default: the default model)")
    .option("--seed <number>", "decides how the cases are split (default: 0)", wholeNumber)
    .option("--json", "print the optimization as JSON, in place of the report")
    .action((spec, cases, options) =>
      perform(options, async () => (await import("../commands/optimize.js")).optimize(spec, cases, options)),
    );
}
