import { z } from "zod";

export const callerSchema = z
  .object({
    namespace: z.string().describe("The namespace that its requests act in"),
    key_name: z.string().optional(),
    scopes: z.array(z.string()),
  })
  .meta({ id: "Caller" });

export type CallerInfo = z.infer<typeof callerSchema>;
