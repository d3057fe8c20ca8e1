import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { clientOf, ok, problem } from "../support/client.js";
import { exampleOf, examplesFolder } from "../support/examples.js";
import { useService } from "../support/service.js";
import { approve, resume } from "./specs.js";

const service = useService(() => ({
  env: {
    CHAINYARD_CONFIG: fileURLToPath(new URL("reviewed-terminal/chainyard.yaml", examplesFolder)),
    CHAINYARD_API_KEY: "admin-key",
    APP_KEY: "app-key",
    REVIEWER_KEY: "reviewer-key",
  },
  headers: { authorization: "Bearer admin-key" },
}));
const withKey = (key) =>
  clientOf(
    () => service.running.url,
    () => ({ authorization: `Bearer ${key}` }),
  );
const [app, reviewer] = [withKey("app-key"), withKey("reviewer-key")];

async function propose() {
  const { spec, inputs } = exampleOf("reviewed-terminal/reviewed-terminal");
  service.model.script({ command: "echo $((6 * 7))", reason: "It prints a number." });
  const run = ok(await app.run(await service.define(spec, "reviewed-terminal"), inputs));
  expect(run.waiting_for[0].outputs.command.default).toBe("echo $((6 * 7))");
  return run.id;
}

test.each([
  ["approved", {}, "42"],
  ["edited", { command: "echo $((6 * 9))" }, "54"],
])("the command that runs is the one that the reviewer %s", async (_, outputs, printed) => {
  const id = await propose();
  service.model.script(({ text }) => text);
  problem(await resume(app, id), "forbidden");
  expect((await approve(reviewer, id, { outputs })).text).toContain(`"output":"${printed}`);
});

test("a rejected command never runs", async () => {
  const id = await propose();
  expect((await approve(reviewer, id, { approved: false })).error.message).toContain('"reviewer"');
  expect((await app.steps(id)).map(({ path }) => path)).toEqual(["/", "/propose", "/review"]);
});
