import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stock } from "../guards/route-calls.js";
import { startApiServer } from "../support/api-server.js";
import { startProcess } from "../support/process.js";
import { bugsIn, createWorld } from "../support/service.js";

const here = (file) => join(import.meta.dirname, file);
const headers = { authorization: "Bearer a-key-for-generated-requests" };
const checks = [
  "not_a_server_error",
  "status_code_conformance",
  "content_type_conformance",
  "response_headers_conformance",
  "response_schema_conformance",
  "ignored_auth",
];

async function startConfined() {
  const bystander = await startApiServer();
  const world = await createWorld(({ model, api }) => ({
    headers,
    env: {
      CHAINYARD_API_KEY: headers.authorization.replace("Bearer ", ""),
      CHAINYARD_ALLOW_HOSTS: `${api.host},${bystander.host}`,
      REACHABLE_HOSTS: `${api.host},${new URL(model.url).host}`,
      NODE_OPTIONS: `--import=${new URL("confine.mjs", import.meta.url)}`,
    },
  }));
  const service = await startProcess(world);
  onTestFinished(async () => {
    await service.stop();
    await Promise.all([world.close(), bystander.close()]);
  });
  world.model.always(() => "Fine.");
  await service.run({ type: "http", url: `http://${bystander.host}/` });
  expect(bystander.requests, "the confinement holds").toEqual([]);
  expect((await service.run({ type: "llm", prompt: "Well?" })).body.text).toBe("Fine.");
  return { ...service, folder: world.folder };
}

/** Most requests name something that is stored, so that they get past the 404. */
function settingsFor({ ended, waiting }) {
  const chains = ["greeter", "gate", "tutor", "greeter@live"];
  const stored = Object.entries({
    "path.ref": chains,
    "body.model": chains,
    "body.app_name": chains,
    "path.id": [ended, waiting, "talk", "rules", "greeter"],
    "path.name": ["handbook"],
    "path.alias": ["live"],
    "path.user": ["ada"],
    "header.namespace": ["default"],
    "body.app_namespace": ["default"],
  });
  return [
    ...stored.map(([, values], index) => `[dictionaries.d${index}]\nvalues = ${JSON.stringify(values)}`),
    "[parameters]",
    ...stored.map(([place], index) => `"${place}" = { dictionary = "d${index}", probability = 0.8 }`),
  ].join("\n");
}

test("no generated request gets a server error, or a reply outside its schema", async () => {
  const program = execFileSync(here("install.sh"), { encoding: "utf8" }).trim();
  const service = await startConfined();
  await service.define({ type: "llm", system: "You teach." }, "tutor");
  writeFileSync(join(service.folder, "schemathesis.toml"), settingsFor(await stock(service)));
  const options = {
    url: service.url,
    header: `Authorization: ${headers.authorization}`,
    checks: checks.join(),
    seed: process.env.FUZZ_SEED ?? 1,
    "max-examples": 50,
    "max-redirects": 0,
    "suppress-health-check": "all",
  };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  // Deletions come last, so that the other operations find what is stored.
  for (const methods of ["--exclude-method=DELETE", "--include-method=DELETE"]) {
    const child = spawn(program, ["run", here("../../openapi.yaml"), methods, ...flags], {
      cwd: service.folder,
      env: {
        ...process.env,
        NO_PROXY: "127.0.0.1",
        SCHEMATHESIS_HOOKS: here("hooks.py"),
        PYTHONDONTWRITEBYTECODE: "1",
      },
      stdio: "inherit",
    });
    expect.soft((await once(child, "exit"))[0], methods).toBe(0);
  }
  expect(bugsIn(service.logged)).toEqual([]);
});
