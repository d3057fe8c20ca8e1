import { asText } from "../../../schemas/json.js";
import type { CommonSpec, Memory } from "../../../schemas/kinds/fields.js";
import { withMemory } from "../engine/memory.js";
import type { CompiledKind } from "./chain.js";
import type { CompileContext } from "./compile-context.js";
import { mainInputOf } from "./required-inputs.js";

/** Checks a chain's `memory`, and gives the thread of history that is meant inside it. */
export function checkMemory({ memory, name }: CommonSpec, compiler: CompileContext): string {
  if (!memory || memory.scope === "none") return compiler.scope.thread;
  if (memory.scope === "own") {
    if (name === undefined) compiler.error("memory", "missing_field", "is the chain's own, so the chain needs a name.");
    else if (name.includes("\0")) compiler.error("name", "invalid_field", "names a memory, so it cannot hold NUL.");
    else compiler.findings.claimThread(name, compiler.pointer, compiler.scope.underMap);
  }
  const thread = memory.scope === "own" ? (name ?? "") : compiler.scope.thread;
  compiler.findings.readHistory(thread, memory.window);
  return thread;
}

/** Sets what the calls inside see, and notes the exchange of a chain that keeps its own. */
export function withDeclaredMemory(kind: CompiledKind, memory: Memory, compiler: CompileContext): CompiledKind {
  const { thread } = compiler.scope;
  const mainInput = mainInputOf(compiler.requirements);
  return {
    ...kind,
    async run(inputs, context) {
      const result = await kind.run(inputs, withMemory(context, memory, thread));
      if (memory.scope === "own") {
        const input = asText(mainInput === undefined ? inputs : (inputs[mainInput] ?? inputs));
        context.execution.remembered.set(context.position.stepKey + context.position.actionKey, {
          thread,
          input,
          output: asText(result.main),
        });
      }
      return result;
    },
  };
}
