// The entry of `npm run bench`. It installs this folder's own packages when they are missing or out of date.
import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const usual = ["requests", "streams", "start-up", "full-store", "check"];
const others = [
  "history",
  "knowledge",
  "retrieval",
  "optimizing",
  "embedding",
  "pdf",
  "orchestrator",
  "background",
  "storage",
  "files",
  "batches",
  "promptfoo",
  "usage",
  "pressure",
  "rate-limit",
  "keys",
  "growth",
  "endurance",
  "chart",
];

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function install() {
  const changedAt = (file) => statSync(join(import.meta.dirname, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json")) return;
  execFileSync("npm", ["ci", "--ignore-scripts"], { cwd: import.meta.dirname, stdio: "inherit" });
}

/** The names that were given, in the order of those that are known. */
function chosen(what, given, known) {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined) refuse(`There is no ${what} "${unknown}". Use one of ${known.join(", ")}.`);
  return known.filter((name) => given.length === 0 || given.includes(name));
}

function positive(option, text) {
  return Number(text) > 0 ? Number(text) : refuse(`--${option} takes a positive number, not "${text}".`);
}

function builtCheckout(folder) {
  const checkout = resolve(process.env.INIT_CWD ?? ".", folder);
  const isBuilt = existsSync(join(checkout, "dist/cli/main.js"));
  return isBuilt ? checkout : refuse(`--against takes a built checkout, and ${checkout} has no dist/cli/main.js.`);
}

function readArguments() {
  const list = { type: "string", multiple: true, default: [] };
  const numbers = { rounds: { type: "string", default: "3" }, seconds: { type: "string", default: "1.5" } };
  const knowledge = { chunks: { type: "string", default: "100000" }, data: { type: "string" } };
  const text = { type: "string" };
  const quality = { part: list, calls: { ...text, default: "400" }, method: text, teacher: text, dspy: text };
  try {
    return parseArgs({
      allowPositionals: true,
      options: { workload: list, contestant: list, against: { type: "string" }, ...numbers, ...knowledge, ...quality },
    });
  } catch (error) {
    const usage =
      "npm run bench -- [NAME ...] [--workload NAME] [--contestant NAME] [--against CHECKOUT] [--rounds N] [--seconds N] [--chunks N] [--data FOLDER] [--part NAME] [--calls N] [--method NAME] [--teacher NAME] [--dspy PYTHON]";
    return refuse(`${error.message}\nUsage: ${usage}`);
  }
}

if (process.platform !== "linux") refuse("The benchmarks read /proc, so they need Linux.");
const { positionals, values } = readArguments();
const byDefault = values.workload.length > 0 ? ["requests"] : values.against ? ["requests", "start-up"] : usual;
const names = chosen("benchmark", positionals.length > 0 ? positionals : byDefault, [...usual, ...others]);
if (names.includes("retrieval") && !values.data) refuse("retrieval needs --data FOLDER: see docs/knowledge.md.");
if (names.includes("optimizing") && !values.data) refuse("optimizing needs --data FOLDER: see docs/optimising.md.");
install();

const { contestants } = await import("./harness/contestants.mjs");
const { workloads } = await import("./harness/workloads.mjs");
const given = values.against && values.contestant.length === 0 ? ["floor", "chainyard"] : values.contestant;
const options = {
  contestants: chosen("contestant", given, contestants),
  workloads: chosen("workload", values.workload, Object.keys(workloads)),
  against: values.against && builtCheckout(values.against),
  rounds: Math.ceil(positive("rounds", values.rounds)),
  seconds: positive("seconds", values.seconds),
  chunks: Math.ceil(positive("chunks", values.chunks) / 1000) * 1000,
  data: values.data,
  parts: chosen("part", values.part, ["router", "pipeline", "comparison"]),
  calls: positive("calls", values.calls),
  method: values.method,
  teacher: values.teacher,
  dspy: values.dspy,
};

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
for (const name of names) await (await import(`./${name}.mjs`)).default(options);
