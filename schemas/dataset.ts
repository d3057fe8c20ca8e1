import { z } from "zod";
import { valuesSchema } from "./json.js";
import { callerIdSchema, nameSchema } from "./names.js";
import { pageSchemaOf } from "./page.js";
import { timeSchema } from "./run.js";

export const datasetRefSchema = z.string().refine((ref) => {
  const [name, ...versions] = ref.split("@");
  return nameSchema.safeParse(name).success && /^([1-9]\d{0,8})?$/.test(versions.join("@")) && !ref.endsWith("@");
}, "must be a data set's name, or name@version");

const turnSchema = z.strictObject({ role: z.enum(["user", "assistant"]), content: z.string() }).meta({ id: "Turn" });

export const caseSchema = z
  .strictObject({
    id: callerIdSchema.describe("By default, the row's number"),
    inputs: valuesSchema,
    vars: valuesSchema.optional(),
    history: z.array(turnSchema).optional().describe("The conversation so far, oldest first"),
    expected: z.unknown().optional().describe("The wanted main output, or an object of wanted outputs"),
  })
  .meta({ id: "Case" });

export const datasetSchema = z
  .object({ name: z.string(), version: z.int(), cases: z.int().describe("How many it holds"), created_at: timeSchema })
  .meta({ id: "Dataset" });

export const storedDatasetSchema = datasetSchema
  .extend({ warnings: z.array(z.string()).optional().describe("What may have been misread, or was left out") })
  .meta({ id: "StoredDataset" });

export const datasetPageSchema = pageSchemaOf(datasetSchema, "DatasetPage");
export const casePageSchema = pageSchemaOf(caseSchema, "CasePage");

export type Case = z.infer<typeof caseSchema>;
export type Turn = z.infer<typeof turnSchema>;
export type Dataset = z.infer<typeof datasetSchema>;
