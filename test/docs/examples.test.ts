import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ok, problem } from "../support/client.js";
import { exampleOf, examplesFolder } from "../support/examples.js";
import { useService } from "../support/service.js";

const service = useService();

/** Stores an example under its own name, and runs it as its comment suggests. */
async function tryExample(name, inputs = undefined) {
  const example = exampleOf(name);
  const stored = ok(await service.send("PUT", `/v1/chains/${name}`, example.spec));
  expect(stored.warnings).toEqual([]);
  return service.run(name, inputs ?? example.inputs);
}

test.each([
  [
    "MAJOR OUTAGE in us-east-2",
    { action: "page", notify: "oncall@example.com", emergency: "MAJOR OUTAGE in us-east-2" },
  ],
  ["Building\nERROR: Permission denied\n", { action: "retry", output: "Trying again after: ERROR: Permission denied" }],
  ["Deployed.", { action: "proceed" }],
])("log-triage reads %j with no model", async (logs, outputs) => {
  expect(ok(await tryExample("log-triage", { logs })).outputs).toMatchObject(outputs);
});

test("support-router sends a message to the desk that the model picks", async () => {
  service.model.script({ choice: "billing" }, "Which invoice?");
  expect(ok(await tryExample("support-router")).outputs).toEqual({ choice: "billing", output: "Which invoice?" });
});

test("adder-namer gives the sum to the namer", async () => {
  service.model.script("7", "seven");
  expect(ok(await tryExample("adder-namer")).text).toBe("seven");
  expect(service.model.calls[1].body.messages.at(-1).content).toBe("7");
});

test("second-opinion weighs three attempts", async () => {
  service.model.always({ rationale: "It is the seat of government.", answer: "Paris" });
  expect(ok(await tryExample("second-opinion"))).toMatchObject({ text: "Paris", usage: { model_calls: 4 } });
});

test("contact-card gives typed fields, and review-digest maps it over reviews", async () => {
  service.model.always(({ body, text }) =>
    body.response_format ? { name: "Ada", city: /London|Oslo/.exec(text)[0] } : "Mixed.",
  );
  expect(ok(await tryExample("contact-card")).outputs).toEqual({ name: "Ada", city: "London" });
  expect(ok(await tryExample("review-digest")).outputs).toEqual({
    output: "Mixed. (2 reviews)",
    cities: ["London", "Oslo"],
  });
  problem(await tryExample("review-digest", { reviews: [] }), "chain_failed");
});

test("shorten rewrites until the text fits", async () => {
  service.model.script("x".repeat(61), "Boils a litre in two minutes.");
  expect(ok(await tryExample("shorten")).outputs).toMatchObject({ rounds: 2, converged: true });
});

test("assistant answers", async () => {
  service.model.script("Paris.");
  expect(ok(await tryExample("assistant")).text).toBe("Paris.");
});

test("every example's spec is loaded by a test", () => {
  const filesIn = (folder, ending) => readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(ending));
  const testsFolder = new URL("..", import.meta.url);
  const loaded = filesIn(testsFolder, ".test.ts").flatMap((file) => {
    const code = readFileSync(new URL(file, testsFolder), "utf8").replace(/^\s*(\/\/|\/?\*).*/gm, "");
    return Array.from(code.matchAll(/\b(?:exampleOf|tryExample)\(\s*"([^"]+)"/g), ([, name]) => name);
  });
  const names = filesIn(examplesFolder, ".yaml").map((file) => file.replace(/\.yaml$/, ""));
  const specs = names.filter((name) => "type" in exampleOf(name).spec);
  expect(specs.length).toBeGreaterThan(10);
  expect(specs.filter((name) => !loaded.includes(name))).toEqual([]);
});
