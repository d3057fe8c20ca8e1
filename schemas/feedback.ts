import { z } from "zod";

const scoreSchema = z.number().min(0).max(1);

const remarks = {
  comment: z.string().max(10_000).optional(),
  expected: z.unknown().optional().describe("What the run should have given, as in a case"),
};

export const feedbackSchema = z
  .object({
    score: scoreSchema,
    ...remarks,
    from_user: z.boolean().optional().describe("It came with a key that is bound to the run's user"),
  })
  .meta({ id: "Feedback" });

export const feedbackRequestSchema = z
  .strictObject({
    score: z.union([scoreSchema, z.boolean()]).describe("From 0, the worst, to 1. `true` is 1 and `false` is 0"),
    ...remarks,
  })
  .meta({ id: "FeedbackRequest" });

export type Feedback = z.infer<typeof feedbackSchema>;
export type FeedbackRequest = z.infer<typeof feedbackRequestSchema>;
