import { toJson } from "../../../../schemas/json-text.js";
import type { ApiSpec } from "../../../../schemas/kinds/api.js";
import { objectAt, textAt } from "./document.js";
import type { OpenApi } from "./openapi.js";
import type { Operation } from "./operations.js";

/** The allowed operations, as the model is shown them. */
export function describeApi({ document, operations, servers }: OpenApi, { fixed, base_url }: ApiSpec): string {
  const lines: string[] = [];
  const schemaRefs = new Set<string>();

  function write(...parts: (string | false)[]): void {
    const line = parts.filter(Boolean).join(" ");
    document.spend(line.length + 1);
    lines.push(line);
  }
  /** A schema's `$ref`s stay as they are, and each is written out once at the end. */
  function show(schema: unknown): string {
    const json = toJson(schema, (key, value) => {
      if (key === "$ref" && typeof value === "string") schemaRefs.add(value);
      return value;
    });
    return json ?? "";
  }
  function describe({ method, path, written, parameters, body, servers: [own] = [] }: Operation): void {
    write(`\n${method}`, path);
    if (own !== undefined && base_url === undefined && !servers.includes(own)) write("  Its server is", own);
    for (const text of [written.summary, written.description]) if (textAt(text)) write(" ", textAt(text));
    for (const { name, in: place, required, description, schema } of parameters) {
      const label = `${place} ${name}`;
      const pinned = place === "path" ? fixed?.path : place === "query" ? fixed?.query : fixed?.headers;
      const isPinned = pinned !== undefined && Object.hasOwn(pinned, name);
      document.spend(label.length);
      if (isPinned && place === "path") write(`  - ${label}: leave {${name}} in the URL; it is filled in for you`);
      if (!isPinned) write(`  - ${label}`, required && "(required)", show(schema), description);
    }
    // Swagger 2 has its bodies among the parameters.
    if (!body || written.requestBody === undefined) return;
    const content = objectAt(document.resolve(written.requestBody).content);
    const mediaType = Object.keys(content).find((one) => one.includes("json")) ?? body.mediaTypes[0] ?? "";
    write(`  - body (${mediaType})`, show(objectAt(content[mediaType]).schema));
  }

  const { title, description } = objectAt(document.root.info);
  write(textAt(title), textAt(description).slice(0, 2000));
  for (const operation of operations) describe(operation);
  // Showing one schema may add others, which this loop then reaches.
  for (const ref of schemaRefs) write(`\n${ref}:`, show(document.lookUp(ref)));
  return lines.join("\n").trim();
}
