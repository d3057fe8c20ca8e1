import type { CodeSpec } from "../../schemas/kinds/tools.js";
import type { Body } from "../checker/chain.js";
import { pick } from "../checker/declared.js";
import { anything, gives, resultOf } from "../checker/gives.js";
import type { Site } from "../checker/site.js";
import { effect } from "../engine/effect.js";
import { didYouMean } from "../text/suggest.js";

const aProgram = { type: "string", description: "JavaScript, whose last expression is the result" };

/** JavaScript in the sandbox. It is journalled, because it may read the clock or draw a random number. */
export function code(spec: CodeSpec, site: Site): Body {
  const visible = Object.keys({ ...spec.inputs, ...spec.with });
  if (spec.source === undefined) site.take("input", [], { schema: aProgram });
  else warnOfUnseenInput(spec.source, visible, site);

  return {
    gives: gives({ output: anything }),
    description: spec.source === undefined ? "Runs JavaScript, with no network or files" : undefined,
    async run(inputs, context) {
      const request = { source: spec.source ?? String(inputs.input), inputs: pick(inputs, visible) };
      const { sandbox } = context.execution.resources;
      const output = await effect(context, {
        type: "code",
        request,
        perform: ({ signal }) => sandbox.runCode(request, signal),
      });
      return resultOf({ output }, "output");
    },
  };
}

/** Only a warning, since the words may stand in a comment or a string. */
function warnOfUnseenInput(source: string, visible: string[], site: Site): void {
  const seen = new Set(visible);
  for (const [, name = ""] of source.matchAll(/(?<![\w$.])inputs\.([A-Za-z_]\w*)/g)) {
    if (seen.has(name) || name in Object.prototype) continue;
    const hint = didYouMean(name, visible) || ' Declare it in "inputs", or set it in "with".';
    site.warn("source", "missing_input", `reads "inputs.${name}", which the code is not given.${hint}`);
    return;
  }
}
