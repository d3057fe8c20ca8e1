import { z } from "zod";
import { valuesSchema } from "./json.js";
import { labelSchema } from "./kinds/fields.js";
import { briefingFields, orchestratorSchema } from "./kinds/orchestrator.js";
import { chainRefSchema } from "./names.js";
import { runOptionsSchema } from "./run-request.js";

export const orchestrateRequestSchema = z
  .strictObject({
    query: z.string().describe("The question"),
    available_tasks: z.array(chainRefSchema).max(200).optional().describe("Stored chains to use as tools"),
    ...z.object(briefingFields).partial().shape,
    ...orchestratorSchema.omit({ $schema: true }).shape,
    type: orchestratorSchema.shape.type.optional(),
    // Chains are free-form here, since the checker words their faults.
    tools: z.record(labelSchema, valuesSchema).optional().describe("`{name: chain}`. Needs the scope `write`"),
    fallback: valuesSchema.optional().describe("A chain to run if it fails. Needs the scope `write`"),
    ...runOptionsSchema.shape,
  })
  .meta({ id: "OrchestrateRequest" });

export type OrchestrateRequest = z.infer<typeof orchestrateRequestSchema>;
