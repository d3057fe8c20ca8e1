import { hash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, extname, join, sep } from "node:path";
import type { FastifyReply, FastifyRequest } from "fastify";
import { ChainyardError } from "../src/base/errors.js";
import type { Server } from "./platform/server.js";

// With Trusted Types required and no policy allowed, the browser refuses to turn any string into HTML or script.
const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const mediaTypes = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
  [".svg", "image/svg+xml"],
]);

interface Asset {
  bytes: Buffer;
  headers: Record<string, string>;
}

/** The console's page at `/`, and its files under `/console/`. None is read until the first is asked for. */
export function consoleRoutes(server: Server): void {
  const open = { config: { access: "public" as const } };
  let assets: Map<string, Asset> | undefined;

  async function send(name: string, request: FastifyRequest, reply: FastifyReply) {
    assets ??= await readAssets();
    const asset = assets.get(name);
    if (!asset) throw new ChainyardError("not_found", "The console has no such file. Its page is at /.");
    reply.headers(asset.headers);
    return request.headers["if-none-match"] === asset.headers.etag ? reply.code(304).send() : reply.send(asset.bytes);
  }

  server.get("/", open, (request, reply) => send("index.html", request, reply));
  server.get("/console/*", open, (request, reply) => send(request.url.slice("/console/".length), request, reply));
}

/** Every file that may be served, by name, so that no request's path ever reaches the disk. */
async function readAssets(): Promise<Map<string, Asset>> {
  const { resolve } = createRequire(import.meta.url);
  const root = dirname(resolve("#package.json"));
  // `resolve` finds each library's CommonJS build, and its ES module lies beside that.
  const paths = new Map([
    ["vendor/js-yaml.js", join(dirname(resolve("js-yaml/browser")), "js-yaml.esm.min.mjs")],
    ["vendor/eventsource-parser.js", join(dirname(resolve("eventsource-parser")), "index.js")],
  ]);
  for (const name of ["diff/array.js", "diff/base.js", "util/yield.js"])
    paths.set(`vendor/diff/${name}`, join(dirname(resolve("diff")), "../libesm", name));
  for (const folder of [join(root, "console/static"), join(root, "dist/console")]) {
    for (const name of await readdir(folder, { recursive: true }))
      paths.set(name.replaceAll(sep, "/"), join(folder, name));
  }

  const assets = new Map<string, Asset>();
  for (const [name, path] of paths) {
    const type = mediaTypes.get(extname(name));
    if (type === undefined) continue;
    const bytes = await readFile(path);
    const headers = {
      "content-type": `${type}; charset=utf-8`,
      "content-security-policy": policy,
      "x-content-type-options": "nosniff",
      "cache-control": "no-cache",
      etag: `"${hash("sha256", bytes, "base64url")}"`,
    };
    assets.set(name, { bytes, headers });
  }
  return assets;
}
