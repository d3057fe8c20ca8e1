import { expect, it } from "vitest";
import { problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService(() => ({ env: { CHAINYARD_API_KEY: "a-key-that-is-long-enough" } }));

it("serves the page with no key, under a policy that allows no inline script and no HTML from strings", async () => {
  const { status, headers } = await service.send("GET", "/");
  expect([status, headers.get("content-type")]).toEqual([200, "text/html; charset=utf-8"]);
  const policy = headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*require-trusted-types-for 'script'/);
  expect(policy).not.toMatch(/unsafe|http|\*/);
});

it("serves every file that the page names, and every module that those import", async () => {
  const paths = new Set(["/"]);
  for (const path of paths) {
    const { status, text } = await service.send("GET", path);
    expect(status, path).toBe(200);
    const named = text.matchAll(path === "/" ? /"(console\/.+?)"/g : /^import .*["'](.+)["'];$/gm);
    for (const [, name] of named) {
      expect(name).toMatch(/^(\.|console\/)/);
      paths.add(new URL(name, service.running.url + path).pathname);
    }
  }
  expect(paths).toContain("/console/vendor/js-yaml.js");
});

it("does not send a file again that the browser has", async () => {
  const { headers } = await service.send("GET", "/console/main.js");
  const again = await service.send("GET", "/console/main.js", undefined, {
    headers: { "if-none-match": headers.get("etag") },
  });
  expect([again.status, again.text]).toEqual([304, ""]);
});

it.each(["nothing.js", "main.ts", "tsconfig.json", "..%2Fcli%2Fmain.js"])("has no file %s", async (name) => {
  problem(await service.send("GET", `/console/${name}`), "not_found");
});
