import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { evaluate, loadFile, run } from "../../src/index.js";
import { chainyard, folderWith } from "../cli/command-line.js";
import { photo } from "./samples.js";

const env = { OPENAI_BASE_URL: "http://127.0.0.1:9/v1" };
const read = { type: "read" } as const;
const files = {
  "read.json": read,
  "in/a.txt": "Alpha",
  "in/b.txt": "Beta",
  "in/cases.csv": "Input,expected\na.txt,Alpha\nb.txt,Gamma\n",
};

describe("the library", () => {
  it("takes a file from a path or from bytes, and never takes a text for a path", async () => {
    const path = join(folderWith(files), "in/a.txt");
    const bytes = new TextEncoder().encode("Alpha");
    for (const input of [await loadFile(path), bytes, { name: "a.txt", data: bytes }])
      expect((await run(read, { input }, { env })).text).toBe("Alpha");
    await expect(run(read, { input: path }, { env })).rejects.toMatchObject({ code: "invalid_input" });
  });

  it("attaches files to a message, and shows a model function a document's text", async () => {
    const model = ({ messages }) => JSON.stringify(messages[0].content);
    const options = { env, model, message: "What?", files: [{ data: photo() }, { data: Buffer.from("Alpha") }] };
    expect(JSON.parse((await run({ type: "llm" }, {}, options)).text)).toMatchObject([
      { type: "file", media_type: "image/png" },
      { text: "<file>\nAlpha\n</file>" },
      { text: "What?" },
    ]);
  });

  it("evaluates cases whose files are paths or bytes", async () => {
    const fromFile = await evaluate(read, join(folderWith(files), "in/cases.csv"), { env });
    expect(fromFile.scores.match.mean).toBe(0.5);
    const fromBytes = await evaluate(read, [{ input: Buffer.from("Alpha"), expected: "Alpha" }], { env });
    expect(fromBytes.scores.match.mean).toBe(1);
  }, 30_000);
});

describe("the command line", () => {
  it.each([[["in/a.txt"]], [["-i", "input=in/a.txt"]], [["--file", "in/a.txt"]], [[]]])(
    "runs a chain on a file given as %j, or on standard input",
    async (args) => {
      const { stdout } = await chainyard(["run", "read.json", "-q", ...args], {
        cwd: folderWith(files),
        env,
        stdin: "Alpha",
      });
      expect(stdout.trim()).toBe("Alpha");
    },
    30_000,
  );

  it("finds a case's file beside the file of cases, and names the row of one that is missing", async () => {
    const cwd = folderWith({ ...files, "in/bad.csv": "input\na.txt\nc.txt\n" });
    const { json } = await chainyard(["eval", "read.json", "in/cases.csv", "--json"], { cwd, env });
    expect(json.scores.match.mean).toBe(0.5);
    expect((await chainyard(["eval", "read.json", "in/bad.csv"], { cwd, env })).stderr).toMatch(
      /3.*c\.txt cannot be read/,
    );
  }, 60_000);
});
