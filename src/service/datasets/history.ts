import type { Turn } from "../../../schemas/dataset.js";
import type { Exchange } from "../../chains/engine/history.js";

export function turnsOf(exchanges: readonly Exchange[]): Turn[] {
  const turns = exchanges.flatMap(({ input, output }): Turn[] => [
    { role: "user", content: input },
    { role: "assistant", content: output },
  ]);
  return turns.filter(({ content }) => content !== "");
}

/** A greeting, or a message that got no answer, is an exchange with an empty half. */
export function exchangesOf(turns: readonly Turn[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const { role, content } of turns) {
    const last = exchanges.at(-1);
    if (role === "user") exchanges.push({ input: content, output: "" });
    else if (last?.output === "") last.output = content;
    else exchanges.push({ input: "", output: content });
  }
  return exchanges;
}
