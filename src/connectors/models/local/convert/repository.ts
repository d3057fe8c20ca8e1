import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { fromJson } from "../../../../../schemas/json-text.js";

/** The downloaded files of a model's repository. */
export class Repository {
  constructor(private readonly folder: string) {}

  path(name: string): string {
    return join(this.folder, name);
  }

  text(name: string): string | undefined {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), "utf8").replace(/^\uFEFF/, "") : undefined;
  }

  /** A file that is missing is read as `undefined`, so the schema decides whether it may be. */
  json<Schema extends z.ZodType>(name: string, schema: Schema): z.output<Schema> {
    const text = this.text(name);
    let value: unknown;
    try {
      value = text === undefined ? undefined : fromJson(text);
    } catch (cause) {
      throw new Error(`its ${name} is not JSON`, { cause });
    }
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    if (text === undefined) throw new Error(`it has no ${name}`);
    const [issue] = result.error.issues;
    throw new Error(`its ${name} cannot be converted (${issue?.path.join(".")}: ${issue?.message})`);
  }
}
