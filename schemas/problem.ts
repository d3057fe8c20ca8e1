import { z } from "zod";

export const faultSchema = z
  .object({
    path: z.string().describe("A JSON Pointer into the document that was sent"),
    code: z.string(),
    message: z.string(),
  })
  .meta({ id: "Fault", description: "One of several things wrong with a document" });

export const problemSchema = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string().describe("What went wrong, for programs. New codes may be added"),
    detail: z.string().describe("What went wrong, where, and what to do, for people"),
    errors: z.array(faultSchema).optional(),
    run_id: z.string().optional().describe("The run that failed"),
    path: z.string().optional().describe("The path of the step that failed"),
  })
  .meta({ id: "Problem", description: "An error, as in RFC 9457" });

export type Problem = z.infer<typeof problemSchema>;
