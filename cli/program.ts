import { createRequire } from "node:module";
import { Command, type CommanderError } from "commander";
import { batchCommands } from "./batches/batch-commands.js";
import { collect, numberFrom, wholeNumber } from "./option-values.js";
import { exitCodes, perform } from "./perform.js";
import { printJson } from "./terminal/print.js";

const epilogue = `
Exit codes: 0 done, 1 the work failed, 2 a wrong command, path or setting, 3 the server cannot be used,
4 a run waits for an approval, 130 interrupted.`;

/** Parses the arguments and runs their command, whose module is loaded only then. */
export async function runProgram(argv: string[]): Promise<void> {
  const { version, description } = createRequire(import.meta.url)("#package.json");
  const program = new Command("chainyard")
    .description(description)
    .version(version)
    .addHelpText("afterAll", epilogue)
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride((reason) => leave(reason, argv.includes("--json")));
  localCommands(program);
  batchCommands(program);
  remoteCommands(program);
  keyCommands(program.command("keys").description("make, list and revoke a server's keys"));
  storeCommands(program);
  await program.parseAsync(argv);
}

/** After the help, the version, or a wrong command or option, each of which Commander has printed already. */
function leave({ exitCode, message }: CommanderError, json: boolean): never {
  if (exitCode === 0) process.exit(exitCodes.done);
  if (json) printJson({ error: { code: "invalid_request", message: message.replace(/^error: /, "") } });
  process.exit(exitCodes.usage);
}

function localCommands(program: Command): void {
  program
    .command("serve")
    .description("start the service")
    .option("--load <folder>", "first store the folder's specs whose names are not taken")
    .action(async (options) => (await import("./serve.js")).serve(options));

  program
    .command("check")
    .description("check specs, with no server and no model call")
    .argument("<paths...>", "spec files, or folders of them")
    .option("--strict", "fail on warnings too")
    .option("--json", "print the result as JSON")
    .action((paths, options) =>
      perform(options, async () => (await import("./commands/check.js")).check(paths, options)),
    );

  program
    .command("run")
    .description("run a spec, with no server")
    .argument("<file>", "the spec")
    .argument("[message]", "goes to the chain's main input; - reads standard input")
    .option("-i, --input <name=value>", "an input, a file's path, or name:=JSON; may be repeated", collect)
    .option("--inputs <json>", "the inputs as a JSON object, a JSON or YAML file, or - for standard input")
    .option("-f, --file <path>", "a file to attach to the message; may be repeated", collect)
    .option("--var <name=value>", "a var, or name:=JSON; may be repeated", collect)
    .option("--vars <json>", "the vars, as --inputs takes them")
    .option("--tokens <json>", "tokens for the credentials with `bearer: caller`, as --inputs takes them")
    .option(
      "--knowledge <name=folder>",
      "first read a folder into a temporary knowledge base; may be repeated",
      collect,
    )
    .option("--dataset <name=file>", "a data set that the spec takes examples from; may be repeated", collect)
    .option("--approve", "approve whatever is asked, with the prefilled values")
    .option("-q, --quiet", "do not show the steps")
    .option("--json", "print the whole run as JSON, in place of its text")
    .action((file, message, options) =>
      perform(options, async () => (await import("./commands/run.js")).run(file, message, options)),
    );
}

function remoteCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .option("--url <url>", "the server (default: CHAINYARD_URL, or else this machine's PORT)")
    .option("--key <key>", "its bearer key (default: CHAINYARD_API_KEY)")
    .option("--namespace <name>", "the namespace (default: CHAINYARD_NAMESPACE)")
    .option("--json", "print the result as JSON");
}

function remoteCommands(program: Command): void {
  remoteCommand(program, "apply", "check specs on a server, and then store them all in dependency order")
    .argument("<paths...>", "spec files, or folders of them")
    .option("--dry-run", "only say what would change")
    .option("--alias <alias>", "point this alias at each chain's version")
    .option(
      "--canary <percent>",
      "keep the alias where it is, and send this share to the new version",
      numberFrom(0, 100),
    )
    .option("--force", "move the alias even if that would break its callers")
    .action((paths, options) =>
      perform(options, async () => (await import("./commands/apply.js")).apply(paths, options)),
    );

  remoteCommand(program, "ingest", "send a folder's documents to a knowledge base on a server")
    .argument("<knowledge>", "the knowledge base, which is created if need be")
    .argument("<path>", "a folder, or one file")
    .option("--metadata <json>", "a JSON object for each document, which searches can filter by")
    .option("--embedding-model <name>", "the base's embedding model, or none")
    .option("--chunk-size <characters>", "the most characters in a passage", wholeNumber)
    .option("--chunk-overlap <characters>", "the most that a passage repeats from the one before", wholeNumber)
    .option("--force", "send the files that have not changed too")
    .action((knowledge, path, options) =>
      perform(options, async () => (await import("./commands/ingest.js")).ingest(knowledge, path, options)),
    );

  remoteCommand(program, "import", "store KubeAGI Arcadia's manifests on a server, as chains")
    .argument("<paths...>", "manifest files, or folders of them")
    .action((paths, options) =>
      perform(options, async () => (await import("./commands/import-arcadia.js")).importArcadia(paths, options)),
    );
}

function keyCommands(keys: Command): void {
  const load = () => import("./commands/keys.js");

  remoteCommand(keys, "create", "make a key, and print its secret")
    .argument("[name]", "what logs and approvals call it")
    .option("--scope <scope>", "a scope (default: run); may be repeated", collect)
    .option("--chain <ref>", "a chain that it may run (default: any); may be repeated", collect)
    .option("--user <user>", "the end user that it is bound to")
    .option("--vars <json>", "vars for its runs: a JSON object, a JSON or YAML file, or - for standard input")
    .option("--expires <when>", "a time, or a duration such as 15m, 12h or 30d")
    .option("--requests-per-minute <count>", "its rate limit", wholeNumber)
    .option("--max-cost <amount/period>", "its spending limit, such as 0.50/day or 20/month")
    .option("--no-store", "drop its runs' content once it has been delivered")
    .action((name, options) => perform(options, async () => (await load()).createKey(name, options)));

  remoteCommand(keys, "list", "list the keys that were made at run time")
    .option("--user <user>", "only this user's")
    .action((options) => perform(options, async () => (await load()).listKeys(options)));

  remoteCommand(keys, "revoke", "revoke a key, and those that it made")
    .argument("<id>", "the key's id")
    .action((id, options) => perform(options, async () => (await load()).revokeKey(id, options)));
}

function storeCommands(program: Command): void {
  program
    .command("backup")
    .description("copy the SQLite database, even while the service runs")
    .argument("<file>", "the new file")
    .option("--json", "print the result as JSON")
    .action((file, options) =>
      perform(options, async () => (await import("./commands/backup.js")).backup(file, options)),
    );

  program
    .command("abandon-runs")
    .description("after a restore, fail the queued and running runs, so that none repeats a call")
    .option("--json", "print the result as JSON")
    .action((options) =>
      perform(options, async () => (await import("./commands/abandon-runs.js")).abandonRuns(options)),
    );
}
