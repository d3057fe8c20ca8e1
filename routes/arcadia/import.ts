import { z } from "zod";
import { arcadiaImportSchema } from "../../schemas/arcadia.js";
import type { Limits } from "../../schemas/limits.js";
import { decodeText } from "../../src/base/text/decode.js";
import type { ImportArcadia } from "../../src/service/arcadia/arcadia-import.js";
import { charsetOf } from "../platform/bodies.js";
import type { Server } from "../platform/server.js";
import { readUpload, uploadMedia } from "../read-upload.js";

export function arcadiaImportRoute(server: Server, importArcadia: ImportArcadia, limits: Limits): void {
  server.post(
    "/v1/imports/arcadia",
    {
      schema: {
        operationId: "importArcadia",
        summary: "Import Arcadia's manifests as chains",
        description:
          "Stores each Application, and each chain object that no Application uses, under its name and namespace. " +
          "The objects are remembered, so a later import may refer to them. One that is refused stores nothing.",
        tags: ["arcadia"],
        requestMedia: { ...uploadMedia, "application/yaml": z.file() },
        response: { 200: arcadiaImportSchema },
      },
      // The platform reads one document, and this is several.
      config: { access: "write", rawBody: true },
      bodyLimit: limits.request_bytes,
    },
    async (request) => {
      const { content, media_type } = (await readUpload(request)).file;
      return importArcadia(decodeText(content, charsetOf(media_type)), (named) => request.caller.namespaceFor(named));
    },
  );
}
