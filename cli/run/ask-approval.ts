import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { asText, type Values } from "../../schemas/json.js";
import type { PendingApproval } from "../../schemas/run.js";
import type { ResumeRequest } from "../../schemas/run-request.js";
import { describeSchema } from "../../src/chains/json-schema/combine.js";
import { asSchema } from "../../src/chains/json-schema/keywords.js";
import { mostDepth } from "../read-arguments.js";
import { harmless } from "../terminal/print.js";
import { typedValue } from "./read-inputs.js";

/** Asks a person to fill in an approval's fields and decide. It gives nothing if they leave, with Ctrl-C or Ctrl-D. */
export async function askApproval(
  { id, type, message, outputs: fields }: PendingApproval,
  terminal: { input: Readable; output: Writable; signal?: AbortSignal },
): Promise<ResumeRequest | undefined> {
  const dialogue = createInterface(terminal);
  const lines = dialogue[Symbol.asyncIterator]();
  let hasLeft = false;
  // Lines that were typed ahead can still be read after the input has ended, but a prompt would then throw.
  let isOpen = true;
  dialogue.once("close", () => {
    isOpen = false;
  });
  const ask = async (question: string): Promise<string> => {
    if (hasLeft) return "";
    dialogue.setPrompt(harmless(question));
    if (isOpen) dialogue.prompt();
    else terminal.output.write(dialogue.getPrompt());
    const { done = false, value = "" } = await lines.next();
    hasLeft = done;
    return value;
  };

  if (type === "ask") {
    // The question has been shown as the run's text.
    const output = await ask("> ");
    dialogue.close();
    return hasLeft ? undefined : { id, outputs: { output } };
  }
  terminal.output.write(`\n${harmless(message)}\n`);
  const outputs: Values = {};
  for (const [name, field] of Object.entries(fields)) {
    const schema = asSchema(field);
    const prefilled = "default" in schema ? ` [${asText(schema.default)}]` : "";
    const typed = await ask(`${name} (${describeSchema(schema)})${prefilled}: `);
    if (typed !== "") outputs[name] = typedValue(typed, schema, mostDepth);
  }
  let decision = "";
  while (!hasLeft && !/^(y|yes|n|no)$/i.test(decision)) decision = (await ask("Approve? (y/n) ")).trim();
  dialogue.close();
  if (!hasLeft) return { id, approved: /^y/i.test(decision), outputs };
  terminal.output.write("\n");
  return undefined;
}
