import { z } from "zod";
import { valuesSchema } from "../json.js";
import { attachmentsField, kindSchema, modelFields } from "./fields.js";
import { callFields, credentialField, methodSchema } from "./tools.js";

const openapi = z
  .union([valuesSchema, z.string()])
  .describe(
    "The API's OpenAPI 3 or Swagger 2 document, as an object or as JSON or YAML text. A `$ref` must point into it",
  );

const apiFields = {
  operations: z
    .array(z.string())
    .min(1)
    .optional()
    .describe("The document's operations to keep, each by its `operationId` or as `GET /path`"),
  base_url: z.string().optional().describe("What every request lies under. By default, the origins that the docs name"),
  credential: credentialField,
  fixed: z
    .strictObject({
      path: valuesSchema.optional(),
      query: valuesSchema.optional(),
      headers: valuesSchema.optional(),
      body: valuesSchema.optional(),
    })
    .optional()
    .describe(
      "`{path, query, headers, body}`, with templates: values set after the model has written. A `null` removes a parameter or a header. In a body, objects are merged and lists are replaced",
    ),
  ...callFields,
};

export const apiSchema = kindSchema("api", "Answers a question by calling an HTTP API", {
  api_docs: z.string().optional().describe("The API's documentation as free text, never a template"),
  openapi: openapi.optional(),
  methods: z
    .array(methodSchema)
    .min(1)
    .optional()
    .describe("The methods that the model may use: by default those of `operations`, or else GET"),
  ...apiFields,
  request_prompt: z
    .string()
    .optional()
    .describe(
      "The prompt of the call that writes the request: by default the question. The docs are added unless it reads `api_docs`",
    ),
  answer_prompt: z
    .string()
    .optional()
    .describe(
      "The prompt of the call that answers: by default the question. It may read `api_docs` and `api_request`, and the response is added unless it reads `api_response`",
    ),
  attachments: attachmentsField,
  max_response_chars: z.int().positive().default(24_000).describe("How much of the response the model is shown"),
  ...modelFields,
});

/** An API whose operations are an orchestrator's tools. */
export const toolApiSchema = z.strictObject({ openapi, ...apiFields });

export type ApiSpec = z.infer<typeof apiSchema>;
export type ToolApi = z.infer<typeof toolApiSchema>;
