import type { JsonSchema, Values } from "../../../../schemas/json.js";
import type { ToolApi } from "../../../../schemas/kinds/api.js";
import { once } from "../../../base/bounded/suspension.js";
import { isSafeMethod, percentEncode, refusal } from "../../../connectors/http/request.js";
import type { Chain } from "../../compiler/chain.js";
import { countSteps } from "../../compiler/compile-chain.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { anything, resultOf, shapeOf } from "../../compiler/output-shape.js";
import type { Context } from "../../engine/context.js";
import { runStep, type StepDefinition } from "../../engine/step.js";
import { callHttp } from "../calls/call-http.js";
import { checkCallRules } from "../calls/call-rules.js";
import type { Draft } from "../calls/encode-request.js";
import { outputOf } from "../calls/http-reply.js";
import { type Area, compileAreas } from "./areas.js";
import { allowsRedirect, placeRequest, urlOf } from "./bounds.js";
import { buildRequest } from "./build-request.js";
import { objectAt, textAt } from "./document.js";
import { compileFixed, type Fixed } from "./fixed.js";
import { checkOpenApi } from "./openapi.js";
import { inputsOfOperations, type OperationInput } from "./operation-inputs.js";
import type { Operation } from "./operations.js";
import { joined } from "./styles.js";
import { parameterAt } from "./write-request.js";

/** An operation as a planner's tool. Its chain takes what the planner wrote as one input, beside what `fixed` reads. */
export interface OperationTool {
  name: string;
  chain: Chain;
  inputSchema: JsonSchema;
}

/** It is no plain name, so it cannot be one that `fixed` reads. */
export const plannedInputs = "inputs.planned";

const longestDescription = 600;
const outputShape = shapeOf({ output: anything, status: { type: "integer" } });

/** One entry of an orchestrator's `apis`. `compiler` is that entry's own. */
export function operationTools(spec: ToolApi, compiler: CompileContext): OperationTool[] {
  const openApi = checkOpenApi(spec, compiler);
  if (!openApi || !once(() => countSteps(compiler, openApi.operations.length, 1))) return [];
  const areasOf = compileAreas(spec, openApi, compiler);
  const fixedOf = compileFixed(spec, openApi, compiler);
  const rules = checkCallRules(spec, compiler);
  const inputsOf = inputsOfOperations(openApi, spec, compiler);

  return openApi.operations.map((operation) => {
    const { method, written } = operation;
    const inputs = inputsOf.get(operation) ?? [];

    async function run(planned: Values, own: Values, context: Context) {
      const fixed = fixedOf(own, context);
      const bounds = {
        areas: areasOf(own, context),
        methods: [method],
        routes: openApi?.routes,
        fixedPath: fixed.path,
      };
      const draft = draftOf(operation, inputs, planned, bounds.areas, fixed);
      const { url, operation: found } = placeRequest(method, draft.url.href, bounds);
      if (found !== operation) throw refusal(`${url.pathname} is the path of another operation.`);
      const { request, pinned } = buildRequest({ ...draft, url }, operation, fixed, spec.credential);
      const reply = await callHttp(context, request, { ...rules, pinned, allows: (to) => allowsRedirect(to, bounds) });
      return resultOf({ output: await outputOf(request, reply, rules, context), status: reply.status }, "output");
    }

    const chain: Chain = {
      name: undefined,
      description:
        (textAt(written.summary) || textAt(written.description)).slice(0, longestDescription) ||
        `${method} ${operation.path}`,
      requirements: compiler.requirements,
      outputShape,
      maxModelCalls: 0,
      unsafe: !isSafeMethod(method) && !spec.idempotent,
      run({ [plannedInputs]: planned, ...own }, context) {
        const step: StepDefinition = {
          type: "http",
          pointer: compiler.pointer,
          prepare: (given) => given,
          run: (given, inner) => run(given, own, inner),
        };
        return runStep(step, objectAt(planned), context);
      },
    };
    const properties = Object.fromEntries(inputs.map(({ name, schema }) => [name, schema]));
    const required = inputs.filter((input) => input.required).map(({ name }) => name);
    return { name: toolNameOf(operation), chain, inputSchema: { properties, required } };
  });
}

function toolNameOf({ id, method, path }: Operation): string {
  return id ?? `${method.toLowerCase()}${path.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/_$/, "")}`;
}

function draftOf(operation: Operation, inputs: OperationInput[], planned: Values, areas: Area[], fixed: Fixed): Draft {
  const given = inputs.filter(({ name }) => Object.hasOwn(planned, name));
  const at = (place: OperationInput["place"]): Values =>
    Object.fromEntries(
      given.filter((input) => input.place === place).map(({ name, sentAs }) => [sentAs, planned[name]]),
    );
  const area = areas.find(({ operations }) => operations?.includes(operation));
  if (!area) throw refusal(`${operation.path} has no server that this chain may call.`);
  const path = Object.entries({ ...at("path"), ...fixed.path }).map(
    ([name, value]) => [name, joined(name, value, parameterAt(operation, "path", name))] as const,
  );
  const cookies = Object.entries(at("cookie")).map(
    ([name, value]) => `${percentEncode(name)}=${joined(name, value, parameterAt(operation, "cookie", name))}`,
  );
  const fields = at("field");
  const hasFields =
    Object.keys(fields).length > 0 || (operation.body?.required && !inputs.some(({ place }) => place === "body"));
  return {
    method: operation.method,
    url: urlOf(operation, area, new Map(path)),
    query: at("query"),
    headers: { ...at("header"), ...(cookies.length > 0 && { cookie: cookies.join("; ") }) },
    body: hasFields ? fields : at("body").body,
  };
}
