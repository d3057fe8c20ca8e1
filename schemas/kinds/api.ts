import { z } from "zod";
import { valuesSchema } from "../json.js";
import { idempotentField, kindSchema, modelFields } from "./fields.js";
import { credentialField, methodSchema } from "./tools.js";

export const apiSchema = kindSchema("api", "Answers a question by calling an HTTP API", {
  api_docs: z.string().optional().describe("The API's documentation as free text, never a template"),
  openapi: z
    .union([valuesSchema, z.string()])
    .optional()
    .describe("The API's OpenAPI document, as an object or as JSON or YAML text"),
  base_url: z.string().optional().describe("What every request lies under. By default, the origins that the docs name"),
  methods: z.array(methodSchema).min(1).default(["GET"]).describe("The methods that the model may use"),
  credential: credentialField,
  fixed: z
    .strictObject({
      path: valuesSchema.optional(),
      query: valuesSchema.optional(),
      headers: valuesSchema.optional(),
      body: valuesSchema.optional(),
    })
    .optional()
    .describe("`{path, query, headers, body}`, with templates: values set after the model has written"),
  request_prompt: z.string().optional().describe("The first call's prompt; may read `api_docs`"),
  answer_prompt: z.string().optional().describe("The second call's; may also read `api_request` and `api_response`"),
  max_response_chars: z.int().positive().default(24_000).describe("How much of the response the model is shown"),
  idempotent: idempotentField,
  ...modelFields,
});

export type ApiSpec = z.infer<typeof apiSchema>;
