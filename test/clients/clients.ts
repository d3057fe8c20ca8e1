import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, onTestFinished, test } from "vitest";
import { ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { languages, tools } from "./languages.js";

const key = "a-key-for-the-clients";
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const manual = read("../../docs/clients.md");

describe.each(Object.entries(languages))("%s", (name, language) => {
  const service = useService(() => ({ env: { CHAINYARD_API_KEY: key }, headers: { authorization: `Bearer ${key}` } }));
  const section = manual.split(/^## /m).find((part) => part.startsWith(`${name}\n`));
  const [generate, snippet] = Array.from(section.matchAll(/^```\w+\n(.*?)^```/gms), (block) => block[1]);

  function shell(script, cwd) {
    const env = {
      ...process.env,
      PATH: [...["bin", "node_modules/.bin", "python/bin"].map((bin) => join(tools, bin)), process.env.PATH].join(
        delimiter,
      ),
      CHAINYARD_URL: service.running.url,
      CHAINYARD_API_KEY: key,
      NO_PROXY: "127.0.0.1",
      PYTHONUTF8: "1",
      // These programs end before the optimising compiler would pay.
      JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    };
    return new Promise((resolve, reject) =>
      execFile("bash", ["--norc", "-ec", script], { cwd, env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
        error
          ? reject(new Error(`${script}\n${stdout.slice(-4000)}\n${stderr.slice(-4000)}`))
          : resolve({ stdout, stderr }),
      ),
    );
  }

  /** Generates a client as the manual says, and gives a function that runs a program against it for the lines that it prints. */
  async function clientFor(document) {
    const folder = mkdtempSync(join(tmpdir(), "chainyard-client-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    cpSync(new URL(name.toLowerCase(), import.meta.url), folder, { recursive: true });
    cpSync(new URL("files", import.meta.url), join(folder, "files"), { recursive: true });
    for (const tool of ["node_modules", "openapi-generator-cli.jar"])
      symlinkSync(join(tools, tool), join(folder, tool));
    writeFileSync(join(folder, "openapi.yaml"), document);
    writeFileSync(join(folder, language.snippet), snippet);

    // openapi-python-client warns of whatever it leaves out, and goes on.
    const { stderr } = await shell(generate, folder);
    const warnings = stderr.split(/^(?=WARNING|ERROR|Unable to)/m).slice(1);
    expect(warnings.filter((warning) => !warning.includes("Unsupported content type application/yaml"))).toEqual([]);
    const code = sourcesIn(folder);
    const ids = Object.values(load(document).paths).flatMap((path) => Object.values(path).map((it) => it.operationId));
    expect(
      ids.filter((id) => !code.includes(language.operation(id))),
      "dropped operations",
    ).toEqual([]);

    return async (program) => {
      await shell(language.build(program), folder);
      return (await shell(language.run(program), folder)).stdout.trimEnd().split("\n");
    };
  }

  test("the service's client stores and runs a chain, and then measures it, rolls it out and gives it documents", async () => {
    // Some line readers take U+2028 for a line break.
    const streamed = "Grüße,\u2028Di 👋";
    service.model.script("Hi Ada", "Hi Bo", "Hi Cy", streamed);
    const linesOf = await clientFor(read("../../openapi.yaml"));
    expect(await linesOf("service")).toEqual([
      "stored greeter 1",
      "ran succeeded Hi Ada",
      "chatted Hi Cy",
      "refused 422 invalid_chain /promt",
      "made a key web",
      "counted 3",
      streamed,
      "streamed succeeded",
    ]);
    expect(service.model.calls[2].text).toContain("Hi Bo");

    service.model.always("Hi");
    await service.define({ type: "llm", prompt: "Welcome {{input}}" }, "greeter");
    const returns = read("files/returns.md").trim();
    expect(await linesOf("improve")).toEqual([
      "uploaded cases 9",
      "measured succeeded 0.67",
      "scored Zoë Hi 1.00",
      "optimized succeeded llm",
      "rated 0.25 Curt",
      "canary 2 12.5",
      `downloaded ${returns}`,
      `found ${returns}`,
    ]);
  });

  test("a chain's own client has its inputs and outputs as typed fields", async () => {
    ok(await service.send("PUT", "/v1/chains/triage", load(read("triage.yaml"))));
    const outputs = { score: 0.123456789, tags: ["refund"], contact: { email: "ada@example.com" }, note: null };
    service.model.script({ team: "billing", ...outputs }, { team: "tech support", ...outputs });
    const linesOf = await clientFor((await service.send("GET", "/v1/chains/triage/openapi.json")).text);
    expect(await linesOf("chain")).toEqual([
      "ran billing 0.123456789 refund ada@example.com",
      "chatted tech support",
      "refused 422 invalid_input /inputs/priority",
    ]);
    expect(service.model.calls[0].text).toContain("Charged twice (priority 2, from Ada)");
  });
});

/** The path and the text of each source file below a folder. */
function sourcesIn(folder) {
  const textOf = (entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return sourcesIn(path);
    return /\.(ts|py|go|java)$/.test(path) ? `${path}\n${readFileSync(path, "utf8")}` : "";
  };
  return readdirSync(folder, { withFileTypes: true }).map(textOf).join("");
}
