import { asText } from "../../schemas/json.js";
import type { CommonSpec, Memory } from "../../schemas/kinds/fields.js";
import { withMemory } from "../engine/memory.js";
import type { Body } from "./chain.js";
import { mainInputOf } from "./needs.js";
import type { Site } from "./site.js";

/** Checks a chain's `memory`, and gives the thread of history that is meant inside it. */
export function checkMemory({ memory, name }: CommonSpec, site: Site): string {
  if (!memory || memory.scope === "none") return site.scope.thread;
  if (memory.scope === "own") {
    if (name === undefined) site.error("memory", "missing_field", "is the chain's own, so the chain needs a name.");
    else if (name.includes("\0")) site.error("name", "invalid_field", "names a memory, so it cannot hold NUL.");
    else site.findings.claimThread(name, site.pointer, site.scope.underMap);
  }
  const thread = memory.scope === "own" ? (name ?? "") : site.scope.thread;
  site.findings.readHistory(thread, memory.window);
  return thread;
}

/** Sets what the calls inside see, and notes the exchange of a chain that keeps its own. */
export function withDeclaredMemory(body: Body, memory: Memory, site: Site): Body {
  const { thread } = site.scope;
  const mainInput = mainInputOf(site.needs);
  return {
    ...body,
    async run(inputs, context) {
      const result = await body.run(inputs, withMemory(context, memory, thread));
      if (memory.scope === "own") {
        const input = asText(mainInput === undefined ? inputs : (inputs[mainInput] ?? inputs));
        context.execution.remembered.set(context.place + context.purpose, {
          thread,
          input,
          output: asText(result.main),
        });
      }
      return result;
    },
  };
}
