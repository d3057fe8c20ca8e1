import { buffer } from "node:stream/consumers";
import type { JsonSchema, Values } from "../../schemas/json.js";
import { type Tokens, tokensSchema } from "../../schemas/run-request.js";
import { ChainyardError } from "../../src/base/errors.js";
import { didYouMean } from "../../src/base/text/suggest.js";
import { isFileSchema } from "../../src/chains/json-schema/file-type.js";
import { typesOf } from "../../src/chains/json-schema/json-types.js";
import { listAt, propertySchema } from "../../src/chains/json-schema/keywords.js";
import { type LocalFile, loadFile, loadPaths } from "../../src/library/local-files.js";
import { parseArgument, readObject, readStandardInput, splitPair } from "../read-arguments.js";
import { note } from "../terminal/print.js";

export interface InputOptions {
  input?: string[];
  inputs?: string;
  file?: string[];
  var?: string[];
  vars?: string;
  tokens?: string;
}

/** A run's message, inputs and vars, from the arguments and standard input. */
export async function readInputs(
  argument: string | undefined,
  options: InputOptions,
  schema: JsonSchema,
  maxDepth: number,
): Promise<{ message?: string; files: LocalFile[]; inputs: Values; vars: Values; tokens?: Tokens }> {
  const gather = async (option: "input" | "var", types: JsonSchema): Promise<Values> => {
    const whole = options[`${option}s`];
    const pairs = (options[option] ?? []).map((pair) => {
      const [name, text] = splitPair(pair, `--${option}`);
      const title = `--${option} ${name}`;
      if (name.endsWith(":"))
        return [name.slice(0, -1), parseArgument(text, `${title}=`, { format: "json", maxDepth })];
      return [name, typedValue(text, propertySchema(types, name), maxDepth)];
    });
    const given = whole === undefined ? {} : await readObject(whole, `--${option}s`, maxDepth);
    return { ...given, ...Object.fromEntries(pairs) };
  };
  const inputs = await loadPaths(await gather("input", schema), schema, ".");
  const files = await Promise.all((options.file ?? []).map(loadFile));
  const vars = await gather("var", {});
  const tokens = await readTokens(options.tokens, maxDepth);
  const known = Object.keys(schema.properties ?? {});
  for (const name of Object.keys(inputs)) {
    if (!known.includes(name)) note(`warning: The chain takes no input "${name}".${didYouMean(name, known)}`);
  }

  // A pipe that nobody writes to never ends, so it is read unasked only when the run could not start without it.
  const lacking = listAt(schema, "required").filter((name) => !Object.hasOwn(inputs, String(name)));
  const isPiped =
    argument === undefined && lacking.length === 1 && !process.stdin.isTTY && !process.stdin.readableEnded;
  const [main] = lacking.map(String);
  if (main !== undefined && lacking.length === 1 && isFileSchema(propertySchema(schema, main))) {
    if (files.length === 0 && (argument === "-" || isPiped)) inputs[main] = { data: await buffer(process.stdin) };
    else if (files.length === 0 && argument !== undefined) inputs[main] = await loadFile(argument);
    return { message: files.length > 0 ? argument : undefined, files, inputs, vars, tokens };
  }
  const piped = argument === "-" || isPiped ? (await readStandardInput()).replace(/\r?\n$/, "") : undefined;
  return { message: argument === "-" ? piped : piped || argument, files, inputs, vars, tokens };
}

async function readTokens(argument: string | undefined, maxDepth: number): Promise<Tokens | undefined> {
  if (argument === undefined) return undefined;
  const tokens = tokensSchema.safeParse(await readObject(argument, "--tokens", maxDepth));
  if (tokens.success) return tokens.data;
  throw new ChainyardError("invalid_request", "--tokens must be {credential: token}, with no spaces in a token.");
}

/** What a person typed stays text, unless the schema allows no text and it is JSON. */
export function typedValue(text: string, schema: JsonSchema, maxDepth: number): unknown {
  if (typesOf(schema)?.includes("string") ?? true) return text;
  try {
    return parseArgument(text, "", { format: "json", maxDepth });
  } catch {
    // The service says best what the schema wants.
    return text;
  }
}
