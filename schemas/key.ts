import { z } from "zod";
import { valuesSchema } from "./json.js";
import { callerIdSchema, chainRefSchema } from "./names.js";
import { pageQuerySchema, pageSchemaOf } from "./page.js";
import { timeSchema } from "./run.js";
import { scopeSchema } from "./settings.js";

const maxCostSchema = z
  .strictObject({ amount: z.number().min(0), per: z.enum(["day", "month"]).describe("A calendar one, in UTC") })
  .meta({ id: "MaxCost" });

const fields = {
  name: callerIdSchema.optional().describe("What logs and approvals call it. By default they use its id"),
  chains: z
    .array(chainRefSchema)
    .min(1)
    .max(100)
    .optional()
    .describe("The only chains that it may run. `name` allows every version, and `name@live` only that"),
  user: callerIdSchema.optional().describe("Is set on its runs. It sees only this user's data, and no trace"),
  vars: valuesSchema.optional().describe("Are set on its runs"),
  requests_per_minute: z.int().positive().optional(),
  max_cost: maxCostSchema.optional(),
  store: z.boolean().optional().describe("With `false`, its runs' content is dropped once it has been delivered"),
};

export const keyRequestSchema = z
  .strictObject({
    ...fields,
    scopes: z.array(scopeSchema).min(1).optional().describe("By default, `run`"),
    expires_at: z.iso.datetime({ offset: true, error: "must be a time such as 2030-01-31T18:00:00Z" }).optional(),
  })
  .meta({ id: "KeyRequest" });

export const storedKeySchema = z
  .object({
    id: z.string(),
    namespace: z.string(),
    ...fields,
    scopes: z.array(z.string()),
    expires_at: timeSchema.optional(),
    spent: z.number().optional().describe("Its runs' cost in this day or month, where it has a `max_cost`"),
    made_by: z.string().optional().describe("The id of the key that made it"),
    created_at: timeSchema,
  })
  .meta({ id: "Key" });

export const newKeySchema = storedKeySchema
  .extend({ key: z.string().describe("The secret, which is shown only this once") })
  .meta({ id: "NewKey" });

export const keyPageSchema = pageSchemaOf(storedKeySchema, "KeyPage");
export const keyFilterSchema = pageQuerySchema.extend({ user: callerIdSchema.optional() });

export type MaxCost = z.infer<typeof maxCostSchema>;
export type KeyRequest = z.infer<typeof keyRequestSchema>;
export type StoredKey = z.infer<typeof storedKeySchema>;
export type NewKey = z.infer<typeof newKeySchema>;
export type KeyFilter = z.infer<typeof keyFilterSchema>;
