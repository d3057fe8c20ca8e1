import type { JsonSchema } from "../../../../../schemas/json.js";
import type { Tool as ToolDefinition } from "../../../../connectors/models/model.js";
import type { Notebook } from "../notebook.js";
import { anyValue, orReference } from "../plan-schema.js";
import type { Tool, Tools } from "../tools.js";

const longestName = 64;

/** The tools under names that every protocol takes. */
export class ToolMenu {
  readonly byName = new Map<string, Tool>();
  /** The name of the built-in tool that ends the tool calls, and opens the stored results for the response. */
  readonly opener: string;
  private readonly plain: ToolDefinition[];

  constructor(tools: Tools) {
    const isTaken = (name: string) => this.byName.has(name);
    for (const tool of tools.values()) this.byName.set(freeName(tool.name, isTaken), tool);
    this.opener = freeName("read_stored_results", isTaken);
    this.plain = this.definitions((schema) => (saysNothing(schema) ? { ...schema, ...anyValue } : schema));
  }

  /** Once something is stored, any input may be its key. */
  offer(notebook: Notebook): ToolDefinition[] | undefined {
    if (notebook.datapipe.size === 0) return this.plain.length > 0 ? this.plain : undefined;
    const tools = this.definitions((schema) => ({ description: schema.description, ...orReference(schema) }));
    if (notebook.unread().length === 0) return tools;
    const description =
      "Shows you the stored results, so that you can answer from them. No tool can be used after it. To pass one to a tool instead, write its key as the whole input.";
    return [...tools, { name: this.opener, description, parameters: { type: "object", properties: {} } }];
  }

  nameOf(toolName: string): string {
    return [...this.byName].find(([, tool]) => tool.name === toolName)?.[0] ?? toolName;
  }

  private definitions(shown: (schema: JsonSchema) => JsonSchema): ToolDefinition[] {
    return Array.from(this.byName, ([name, tool]) => {
      const properties = Object.fromEntries(Array.from(tool.inputs, ([input, schema]) => [input, shown(schema)]));
      return {
        name,
        description: this.describe(tool),
        parameters: { type: "object", properties, required: tool.required },
      };
    });
  }

  private describe({ chain, dependencies, returnsDirect }: Tool): string | undefined {
    const sentences = [
      chain.description?.trim(),
      dependencies.length > 0 && `Use it only after: ${dependencies.map((first) => this.nameOf(first)).join(", ")}.`,
      returnsDirect && "Its result goes straight to the user, and nothing runs after it.",
    ];
    return sentences.filter(Boolean).join("\n") || undefined;
  }
}

export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  const base = wanted.replace(/[^\w-]+/g, "_").replace(/^(?![A-Za-z_])/, "_");
  for (let count = 1; ; count += 1) {
    const suffix = count === 1 ? "" : `_${count}`;
    const name = base.slice(0, longestName - suffix.length) + suffix;
    if (!isTaken(name)) return name;
  }
}

function saysNothing({ description, title, ...schema }: JsonSchema): boolean {
  return Object.keys(schema).length === 0;
}
