import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { RouteOptions } from "fastify";
import { toJson } from "../../schemas/json-text.js";
import type { Server } from "./server.js";

// Addresses are relative, so the page also works behind a proxy that adds a prefix.
const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Chainyard API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="docs"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>`;

// The page accepts one type of answer at a time, and MCP refuses a request that does not accept both of its own.
const start = `SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#docs",
  deepLinking: true,
  validatorUrl: null,
  requestInterceptor(request) {
    if (request.url.endsWith("/mcp")) request.headers.accept = "application/json, text/event-stream";
    return request;
  },
});`;
const policy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
const assets = { "swagger-ui.css": "text/css", "swagger-ui-bundle.js": "text/javascript" };

/** `/openapi.json` and `/docs`, for the routes added after this call. Nothing is loaded until one is asked for. */
export function docsRoutes(server: Server): void {
  const open = { config: { access: "public" as const } };
  const routes: RouteOptions[] = [];
  let document: Promise<string> | undefined;

  server.get("/openapi.json", open, async (_request, reply) => {
    document ??= describeWithExamples(routes);
    return reply.type("application/json").send(await document);
  });

  server.get("/docs", open, (_request, reply) =>
    reply.type("text/html; charset=utf-8").header("content-security-policy", policy).send(page),
  );
  server.get("/docs/", open, (_request, reply) => reply.redirect("../docs"));
  server.get("/docs/start.js", open, (_request, reply) => reply.type("text/javascript").send(start));
  for (const [name, type] of Object.entries(assets)) {
    server.get(`/docs/${name}`, open, async (_request, reply) => {
      const file = await readFile(createRequire(import.meta.url).resolve(`@fastify/swagger-ui/static/${name}`));
      return reply.type(`${type}; charset=utf-8`).header("cache-control", "public, max-age=3600").send(file);
    });
  }

  // Fastify goes on changing the options that it hands over.
  server.addHook("onRoute", (route) => void routes.push({ ...route }));
}

async function describeWithExamples(routes: RouteOptions[]): Promise<string> {
  const [{ describeApi }, { addExamples }] = await Promise.all([
    import("./openapi.js"),
    import("./openapi-examples.js"),
  ]);
  return toJson(addExamples(await describeApi(routes)));
}
