import { z } from "zod";
import { datasetRefSchema } from "../dataset.js";
import { valuesSchema } from "../json.js";

export const exampleInputSchema = z.union([z.string(), valuesSchema]);
export const exchangeSchema = z.strictObject({ input: exampleInputSchema, output: z.unknown() });

export const defaultNearest = 5;

const nearestExamplesSchema = z.strictObject({
  dataset: datasetRefSchema.describe(
    "A data set's name, or name@version. The version is pinned when the spec is stored",
  ),
  nearest: z
    .int()
    .min(1)
    .max(100)
    .default(defaultNearest)
    .describe("How many of the cases most like the input to take"),
  except: z.array(z.string()).optional().describe("The ids of cases never to take, such as those held out for a test"),
});

/** A kind's `examples`: written ones of this form, or the nearest cases of a data set. */
export function examplesField<Written extends z.ZodType>(written: Written, description: string) {
  return z
    .union([z.array(written), nearestExamplesSchema])
    .optional()
    .describe(
      `${description}. Or \`{dataset, nearest?, except?}\`: the cases of a data set that are most like the input`,
    );
}

export type NearestExamples = z.infer<typeof nearestExamplesSchema>;
