import { resolve } from "node:path";
import type { z } from "zod";
import { isObject, pointerTo } from "../../../schemas/json.js";
import { settingsFileSchema } from "../../../schemas/settings.js";
import { type ChainyardError, messageOf } from "../../base/errors.js";
import { locate } from "../../base/text/locate.js";
import { parseData } from "../../base/text/parse-data.js";
import { didYouMean } from "../../base/text/suggest.js";
import { faultsOf } from "../../base/text/zod-faults.js";
import type { Variables } from "./read-environment.js";
import { readTextFile, wrongSetting } from "./setting-source.js";

export interface SettingsFile {
  contents: z.infer<typeof settingsFileSchema>;
  /** An error at the line of a JSON Pointer. */
  wrongAt(pointer: string, message: string): ChainyardError;
}

const placeholder = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}|\$\{/g;

/** Reads the file that `CHAINYARD_CONFIG` names, or else `chainyard.yaml` if there is one. */
export function readSettingsFile(variables: Variables, folder: string): SettingsFile {
  const { name, text } = findFile(variables.get("CHAINYARD_CONFIG"), folder);
  const wrongAt = (pointer: string, message: string) =>
    wrongSetting(`${name}:${locate(text, pointer).line}: ${message}`);

  const written = text === "" ? {} : (parseFile(name, text) ?? {});
  if (!isObject(written)) throw wrongAt("", "expected sections such as providers:, models: and keys:.");
  // A section whose entries are all commented out is null.
  const sections = Object.fromEntries(
    Object.entries(written).filter(
      ([section, value]) => value !== null || !Object.hasOwn(settingsFileSchema.shape, section),
    ),
  );

  const numbers = numberPointers(sections);
  const filled = mapStrings(sections, "", (value, pointer) => {
    const result = substitute(value, variables, (complaint) => wrongAt(pointer, `${pointer} ${complaint}`));
    return numbers.has(pointer) && /^-?\d+(_\d+)*(\.\d+)?$/.test(result) ? Number(result.replaceAll("_", "")) : result;
  });

  const { data, error } = settingsFileSchema.safeParse(filled);
  if (!error) return { contents: data, wrongAt };
  const faults = faultsOf(settingsFileSchema, filled, error, "");
  // A misspelt field is also a missing one, and the misspelling is the better clue.
  const fault = faults.find(({ code }) => code === "unknown_field") ?? faults[0];
  throw wrongAt(fault?.path ?? "", withoutKeys(fault?.message ?? ""));
}

function findFile(named: string | undefined, folder: string): { name: string; text: string } {
  for (const name of named === undefined ? ["chainyard.yaml", "chainyard.yml"] : [named]) {
    const text = readTextFile(resolve(folder, name), name);
    if (text !== undefined) return { name, text };
  }
  if (named !== undefined) throw wrongSetting(`CHAINYARD_CONFIG names ${resolve(folder, named)}, which is not a file.`);
  return { name: "chainyard.yaml", text: "" };
}

function parseFile(name: string, text: string): unknown {
  try {
    return parseData(text, { format: name.endsWith(".json") ? "json" : "yaml", maxDepth: 32 });
  } catch (error) {
    throw wrongSetting(
      messageOf(error).replace(
        /^Invalid (\w+) at line (\d+), column (\d+)/,
        (_, format, line, column) => `${name}:${line}:${column}: invalid ${format}`,
      ),
    );
  }
}

/** Where the schema wants a number and the file has text, as it does with a variable. */
function numberPointers(sections: unknown): Set<string> {
  const issues = settingsFileSchema.safeParse(sections).error?.issues ?? [];
  const numeric = issues.filter((issue) => issue.code === "invalid_type" && issue.expected === "number");
  return new Set(numeric.map(({ path }) => pointerTo("", ...path)));
}

function mapStrings(value: unknown, pointer: string, map: (text: string, pointer: string) => unknown): unknown {
  if (typeof value === "string") return map(value, pointer);
  if (Array.isArray(value)) return value.map((item, index) => mapStrings(item, pointerTo(pointer, index), map));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, pointerTo(pointer, key), map)]),
  );
}

function substitute(text: string, variables: Variables, wrong: (complaint: string) => ChainyardError): string {
  return text.replace(placeholder, (match, name: string | undefined, otherwise: string | undefined) => {
    if (match === "$${") return "${";
    if (name === undefined) throw wrong("has a ${ that starts no variable. Write $${ for the text itself.");
    const value = variables.get(name) ?? otherwise;
    if (value === undefined)
      throw wrong(`needs the variable ${name}, which is not set.${didYouMean(name, variables.keys())}`);
    return value;
  });
}

/** `{api_key:sk-1}`, with no space, is one field whose name holds the secret. */
function withoutKeys(message: string): string {
  return message.replace(
    /^(\S*\/\w+[:=]).* is not a known field\..*/s,
    '$1… is not a known field. Write "name: value", with a space.',
  );
}
