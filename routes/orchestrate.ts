import type { Values } from "../schemas/json.js";
import { briefingFields, orchestratorSchema } from "../schemas/kinds/orchestrator.js";
import { parseChainRef } from "../schemas/names.js";
import { type OrchestrateRequest, orchestrateRequestSchema } from "../schemas/orchestrate-request.js";
import { runOptionsSchema } from "../schemas/run-request.js";
import { ChainyardError } from "../src/base/errors.js";
import { pick } from "../src/chains/compiler/declared.js";
import type { Server } from "./platform/server.js";
import { type RunReplies, startsRun } from "./run-replies.js";

/** Runs an orchestrator that the request itself describes. */
export function orchestrateRoutes(server: Server, replies: RunReplies): void {
  server.post(
    "/v1/orchestrate",
    {
      schema: {
        operationId: "orchestrate",
        summary: "Answer a question by planning and running tools",
        description: "With `tools`, `apis`, `mcp_servers` or a `fallback` it needs the scope `write` as well.",
        body: orchestrateRequestSchema,
        ...startsRun,
      },
      config: { access: "run", subject: "order", takesSpec: true },
    },
    ({ caller, body, headers }, reply) => {
      // These can do whatever a stored spec can. The rest only combines chains that the key may run anyway.
      if (Object.keys(body.tools ?? {}).length > 0 || body.mcp_servers.length > 0 || body.apis?.length || body.fallback)
        caller.require("write");
      return replies.answer(reply, {
        ...pick(body, Object.keys(runOptionsSchema.shape)),
        namespace: caller.namespace,
        chain: { ...pick(body, Object.keys(orchestratorSchema.shape)), type: "orchestrator", tools: toolsOf(body) },
        inputs: { input: body.query, ...pick(body, Object.keys(briefingFields)) },
        idempotencyKey: headers["idempotency-key"],
      });
    },
  );
}

/** Each stored chain is a tool under its name, without its version or alias. */
function toolsOf({ tools = {}, available_tasks = [] }: OrchestrateRequest): Values {
  const all = new Map<string, Values>(Object.entries(tools));
  for (const chain of new Set(available_tasks)) {
    const { name } = parseChainRef(chain);
    if (all.has(name)) {
      const message = `/available_tasks has "${chain}", but another tool is called "${name}" too. Give one of them another name in tools.`;
      throw new ChainyardError("invalid_request", message);
    }
    all.set(name, { type: "ref", chain });
  }
  return Object.fromEntries(all);
}
