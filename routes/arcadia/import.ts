import { z } from "zod";
import { arcadiaImportSchema } from "../../schemas/arcadia.js";
import type { Limits } from "../../schemas/limits.js";
import { decodeText } from "../../src/base/text/decode.js";
import type { ImportArcadia } from "../../src/service/arcadia/arcadia-import.js";
import { charsetOf } from "../platform/bodies.js";
import type { Server } from "../platform/server.js";

export function arcadiaImportRoute(server: Server, importArcadia: ImportArcadia, limits: Limits): void {
  server.post<{ Body: Buffer }>(
    "/v1/imports/arcadia",
    {
      schema: {
        operationId: "importArcadia",
        summary: "Import Arcadia's manifests as chains",
        description:
          "Stores each Application, and each chain object that no Application uses, under its name and namespace. " +
          "The objects are remembered, so a later import may refer to them. One that is refused stores nothing.",
        tags: ["arcadia"],
        requestMedia: { "application/octet-stream": z.file(), "application/yaml": z.file() },
        response: { 200: arcadiaImportSchema },
      },
      // The platform reads one document, and this is several.
      config: { access: "write", rawBody: true },
      bodyLimit: limits.request_bytes,
    },
    ({ caller, body, headers }) =>
      importArcadia(decodeText(body, charsetOf(headers["content-type"])), (named) => caller.namespaceFor(named)),
  );
}
