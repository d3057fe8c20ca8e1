import { asText } from "../../../schemas/json.js";
import type { Example } from "../../../schemas/kinds/llm.js";
import type { Message } from "../../connectors/models/model.js";
import { writeFields } from "./form.js";

/** A spec's `examples` as earlier turns. They are shown as written, and are never templates. */
export function exampleMessages(examples: Example[] = []): Message[] {
  return examples.flatMap((example): Message[] => {
    if ("role" in example) return [example];
    const { input, output } = example;
    return [
      { role: "user", content: typeof input === "string" ? input : writeFields(input) },
      { role: "assistant", content: asText(output) },
    ];
  });
}
