import type { RefSpec } from "../../../schemas/kinds/flow.js";
import { once } from "../../base/bounded/suspension.js";
import type { CompiledKind } from "../compiler/chain.js";
import { brokenChain, countSteps } from "../compiler/compile-chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import type { RequiredInput } from "../compiler/required-inputs.js";
import { enter } from "../engine/context.js";
import { emptyScope } from "../engine/template-scope.js";

/** A stored version. It was checked and compiled once, by itself, and is shared by all that refer to it. */
export function ref(spec: RefSpec, compiler: CompileContext): CompiledKind {
  const chain = compiler.environment.pinned(spec.chain);
  if (typeof chain === "string") compiler.error("chain", "unknown_ref", `is "${spec.chain}", ${chain}`);
  if (typeof chain === "string" || !once(() => countSteps(compiler, chain.size, chain.depth + 1))) return brokenChain;

  const readHere = (requirement: RequiredInput): RequiredInput => ({
    ...requirement,
    readers: requirement.readers.length > 0 ? [{ pointer: compiler.at("chain") }] : [],
  });
  compiler.require(new Map(Array.from(chain.requirements, ([name, requirement]) => [name, readHere(requirement)])));
  compiler.findings.usesState ||= chain.usesState;
  compiler.findings.files.add(chain.files);
  compiler.findings.takesClientTools ||= chain.takesClientTools;
  for (const [thread, window] of chain.windows) {
    if (thread !== "") once(() => compiler.findings.claimThread(thread, compiler.pointer, compiler.scope.underMap));
    compiler.findings.readHistory(thread || compiler.scope.thread, window);
  }

  const [name = spec.chain] = spec.chain.split("@");
  return {
    outputShape: chain.outputShape,
    description: chain.description,
    maxModelCalls: chain.maxModelCalls,
    unsafe: chain.unsafe,
    passesMain: true,
    run: (inputs, context) =>
      chain.run(
        inputs,
        enter(context, name, "ref", {
          streamsAnswer: context.streamsAnswer,
          insideRef: true,
          scope: emptyScope,
        }),
      ),
  };
}
