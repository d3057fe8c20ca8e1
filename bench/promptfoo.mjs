// A 1,000-case evaluation from the command line, beside promptfoo's, on a model with no latency.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { startModel } from "./harness/contestants.mjs";
import { inRounds } from "./harness/load.mjs";
import { judge, report } from "./harness/report.mjs";
import { scratchFolder } from "./harness/scratch.mjs";
import { ratios } from "./harness/statistics.mjs";
import { cpuMsOf } from "./harness/usage.mjs";

const version = "0.126.0";
const caseCount = 1000;
const concurrency = "32";
/** promptfoo needs Node 22.22. Both commands run on this one. */
const node = process.env.BENCH_NODE ?? process.execPath;
const PATH = dirname(node) + delimiter + process.env.PATH;

/** It is large, so it is installed only for this benchmark, in a folder that is gone afterwards. */
function installPromptfoo() {
  const folder = scratchFolder();
  writeFileSync(join(folder, "package.json"), "{}");
  const options = { cwd: folder, env: { ...process.env, PATH }, stdio: "inherit" };
  // Of its many optional packages it needs only SQLite's binding.
  const packages = [`promptfoo@${version}`, `@libsql/linux-${process.arch}-gnu@0.5.29`];
  execFileSync("npm", ["install", "--ignore-scripts", "--omit=optional", "--no-audit", ...packages], options);
  return folder;
}

function writeTask(folder, model) {
  const rows = Array.from({ length: caseCount }, (_, n) => `Question ${n},Fine.\n`).join("");
  const provider = { id: "openai:chat:brief", config: { apiBaseUrl: `${model.url}/v1` } };
  const files = {
    "cases.csv": `input,expected\n${rows}`,
    "spec.json": JSON.stringify({ type: "llm", model: "brief" }),
    "tests.csv": `input,__expected\n${rows}`,
    "promptfooconfig.json": JSON.stringify({
      prompts: ["{{input}}"],
      providers: [provider],
      tests: "file://tests.csv",
    }),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

export default async function promptfoo({ rounds }) {
  const [model, folder] = [await startModel(), scratchFolder()];
  const installed = join(process.env.PROMPTFOO_FOLDER ?? installPromptfoo(), "node_modules/.bin/promptfoo");
  writeTask(folder, model);
  const off = ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"].map((what) => [`PROMPTFOO_DISABLE_${what}`, "1"]);
  const env = {
    PATH,
    HOME: folder,
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: "a-key",
    ...Object.fromEntries(off),
  };
  // With its telemetry off, promptfoo still reports that it is off. So both commands can dial only the model.
  env.NODE_OPTIONS = `--import ${import.meta.resolve("../test/schemathesis/confine.mjs")}`;
  env.REACHABLE_HOSTS = new URL(model.url).host;
  const theirs = [installed, "eval", "--no-cache", "--no-table", "--no-progress-bar", "--output", "results.jsonl"];
  const ours = [
    join(import.meta.dirname, "../dist/cli/main.js"),
    "eval",
    "spec.json",
    "cases.csv",
    "--out",
    "results.jsonl",
  ];
  const commands = {
    chainyard: [...ours, "--concurrency", concurrency],
    promptfoo: [...theirs, "--max-concurrency", concurrency],
  };

  const results = await inRounds(Object.keys(commands), rounds, async (name) => {
    const out = join(folder, "results.jsonl");
    writeFileSync(out, "");
    const [startedAt, cpuBefore] = [performance.now(), cpuMsOf(process.pid)];
    const { status, stdout, stderr } = spawnSync(node, commands[name], { cwd: folder, env, encoding: "utf8" });
    const seconds = (performance.now() - startedAt) / 1000;
    const cpuSeconds = (cpuMsOf(process.pid) - cpuBefore) / 1000;
    const lines = readFileSync(out, "utf8")
      .trim()
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const passed = lines.filter((result) => (result.scores?.match.score ?? result.score) === 1).length;
    if (status !== 0 || passed !== caseCount) throw new Error(`${name} passed ${passed} cases:\n${stdout}${stderr}`);
    return { seconds, "CPU, seconds": cpuSeconds };
  });
  await model.stop();
  report("promptfoo", results, "chainyard");
  judge("promptfoo's time over Chainyard's", ratios(results.promptfoo.seconds, results.chainyard.seconds), {
    atLeast: 5,
  });
}
