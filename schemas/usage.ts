import { z } from "zod";
import { callerIdSchema, nameSchema } from "./names.js";

export const usageGroups = ["day", "chain", "version", "model", "user", "key"] as const;

const dayOrInstant = z
  .string()
  .refine(
    (text) => z.iso.date().safeParse(text).success || z.iso.datetime({ offset: true }).safeParse(text).success,
    "must be a date, such as 2026-03-01, or a time, such as 2026-03-01T00:00:00Z",
  );

export const usageQuerySchema = z.object({
  group_by: z
    .preprocess((given) => (Array.isArray(given) ? given.join() : given), z.string())
    .transform((names): string[] => names.match(/[^,\s]+/g) ?? [])
    .pipe(z.array(z.enum(usageGroups)))
    .optional()
    .describe(`Any of ${usageGroups.join(", ")}, with commas between them. With none, there is one row`),
  since: dayOrInstant.optional().describe("From this day, in UTC. A time stands for its whole day"),
  until: dayOrInstant.optional().describe("Before this day. A time after midnight takes in the rest of its day"),
  chain: nameSchema.optional(),
  user: callerIdSchema.optional(),
  key: callerIdSchema.optional().describe("A run's `key_id`"),
  cursor: z
    .string()
    .regex(/^[\w-]{1,1400}$/, "must be the next_cursor of the page before")
    .optional()
    .describe("The `next_cursor` of the page before"),
});

const count = (description: string) => z.int().meta({ format: "int64", description });

const usageRowSchema = z
  .object({
    day: z.string().optional().describe("The day on which the runs were created, in UTC"),
    chain: z.string().optional().describe("Left out for inline specs"),
    version: z.int().optional(),
    model: z.string().optional().describe("Left out for runs that called none"),
    user: z.string().optional().describe("Left out for runs with no user, or with one who has been erased"),
    key: z.string().optional(),
    runs: count("Those that have ended or have waited. A run that called two models is in the row of each"),
    failed: count("A cancelled run has not failed"),
    model_calls: count("Calls that were answered from a record are not among them"),
    input_tokens: count("As far as providers said"),
    output_tokens: count("As far as providers said"),
    cost: z.number().optional().describe("Left out where no model that was called has a price"),
    p50_ms: z.int().optional().describe("The median time that a run executed for, to within 2%"),
    p95_ms: z.int().optional(),
    score: z.number().optional().describe("The mean of the runs' feedback"),
    scored: count("The runs that have feedback"),
  })
  .meta({ id: "UsageRow" });

export const usageReportSchema = z
  .object({
    data: z.array(usageRowSchema),
    batches: z.array(usageRowSchema).describe("The same for the runs of batches, which are not in `data`"),
    since: z.string().optional().describe("The first day that is counted, where the query has `since`"),
    until: z.string().optional().describe("The first day that is not counted, where the query has `until`"),
    next_cursor: z.string().optional().describe("Only a report by user or by key has pages"),
  })
  .meta({ id: "UsageReport" });

export type UsageGroup = (typeof usageGroups)[number];
export type UsageQuery = z.infer<typeof usageQuerySchema>;
export type UsageRow = z.infer<typeof usageRowSchema>;
export type UsageReport = z.infer<typeof usageReportSchema>;
