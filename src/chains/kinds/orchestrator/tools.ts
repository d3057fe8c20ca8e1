import { isObject, type JsonSchema, type Values } from "../../../../schemas/json.js";
import type { OrchestratorSpec } from "../../../../schemas/kinds/orchestrator.js";
import type { Fault } from "../../../base/errors.js";
import { didYouMean } from "../../../base/text/suggest.js";
import type { Chain, Environment } from "../../compiler/chain.js";
import type { CompileContext, Field, Schemas } from "../../compiler/compile-context.js";
import { mismatchFinder, pick } from "../../compiler/declared.js";
import { asOptional, inputNames, inputSchemaOf, isPlainName } from "../../compiler/required-inputs.js";
import { untyped } from "../../compiler/scope.js";
import { asSchema } from "../../json-schema/keywords.js";
import { operationTools, plannedInputs } from "../api/operation-tools.js";
import { neverReady } from "./never-ready.js";

/** A chain that the planner may use. */
export interface Tool {
  name: string;
  index: number;
  chain: Chain;
  /** The inputs that the planner is shown and writes. */
  inputs: Schemas;
  required: string[];
  findMismatches(inputs: Values): Fault[];
  /** What it runs on: the planner's inputs, and those of the orchestrator's own that its `with` reads. */
  valuesFor(planned: Values, own: Values): Values;
  dependencies: string[];
  returnsDirect: boolean;
  piped: boolean;
  /** It comes from `apis`. */
  isOperation?: boolean;
}

export type Tools = ReadonlyMap<string, Tool>;

/**
 * The `arguments` of an `mcp` chain that takes them as one input, whose fields the planner is shown as the inputs. A
 * server's arguments may be optional with no default, or have reserved names, as a chain's inputs may not.
 */
export const wholeArguments = "{{arguments}}";

export function checkTools(spec: OrchestratorSpec, compiler: CompileContext): Tools {
  const entries = Object.entries(spec.tools);
  const tools = new Map(entries.map(([name, child], index) => [name, checkTool(name, child, index, spec, compiler)]));
  addOperations(tools, spec, compiler);
  // A server's tools replace its name when the spec is pinned. Where one is left, the tools' names are not all known.
  if (spec.mcp_servers.length > 0) {
    checkServers(spec.mcp_servers, compiler);
    return tools;
  }

  if (tools.size === 0 && !spec.client_tools)
    compiler.warn("tools", "missing_field", "is empty, so the planner has nothing to use.");
  checkToolNames(spec, tools, compiler);
  checkDependenciesEnd(tools, compiler);
  return tools;
}

function checkTool(
  name: string,
  child: unknown,
  index: number,
  spec: OrchestratorSpec,
  compiler: CompileContext,
): Tool {
  const chain = compiler.child(child, ["tools", name], undefined, { typeOf: untyped });
  const pinned = namesBehindPins(child, ["tools", name, "with"], compiler);
  const isPlanners = (input: string) => isPlainName(input) && !pinned.has(input);
  const inherited = new Map([...chain.requirements].filter(([input]) => !isPlanners(input)));
  compiler.require(asOptional(inherited));
  const offered = new Map(
    [...chain.requirements].filter(([input, requirement]) => isPlanners(input) && requirement.presence !== "hidden"),
  );
  const spreads =
    isObject(child) && child.arguments === wholeArguments && offered.has("arguments") && offered.size === 1;
  const schema = (spreads && offered.get("arguments")?.schema) || inputSchemaOf(offered);
  const inheritedNames = inputNames(inherited);
  return {
    ...toolOf(name, index, chain, schema, spec),
    valuesFor: (planned, own) => ({ ...(spreads ? { arguments: planned } : planned), ...pick(own, inheritedNames) }),
  };
}

/** What `fixed` and `base_url` read is the orchestrator's own, as what a tool's `with` reads is. */
function addOperations(tools: Map<string, Tool>, spec: OrchestratorSpec, compiler: CompileContext): void {
  for (const [position, api] of spec.apis?.entries() ?? []) {
    const own = compiler.within(["apis", position]);
    const operations = operationTools(api, own);
    compiler.require(asOptional(own.requirements));
    const inheritedNames = inputNames(own.requirements);
    for (const { name, chain, inputSchema } of operations) {
      if (tools.has(name))
        own.error([], "duplicate_name", `has an operation "${name}", which is the name of another tool too.`);
      compiler.hasUnsafeChild ||= chain.unsafe;
      tools.set(name, {
        ...toolOf(name, tools.size, chain, inputSchema, spec),
        isOperation: true,
        valuesFor: (planned, given) => ({ ...pick(given, inheritedNames), [plannedInputs]: planned }),
      });
    }
  }
}

function toolOf(
  name: string,
  index: number,
  chain: Chain,
  schema: JsonSchema,
  spec: OrchestratorSpec,
): Omit<Tool, "valuesFor"> {
  const { properties, required } = schema;
  const fields = Object.entries(asSchema(properties)).filter(([input]) => input !== "__proto__");
  const inputs = new Map(fields.map(([input, schema]) => [input, asSchema(schema)]));
  return {
    name,
    index,
    chain,
    inputs,
    required: [...inputs.keys()].filter((input) => Array.isArray(required) && required.includes(input)),
    findMismatches: mismatchFinder(inputs, "invalid_input"),
    dependencies: (Object.hasOwn(spec.dependencies, name) && spec.dependencies[name]) || [],
    returnsDirect: spec.return_direct.includes(name),
    piped: spec.datapipe.includes(name),
  };
}

/**
 * What a tool's `with` sets, and what it reads: a planner that wrote the one would be setting the other. A name that
 * is only read, and that the tool declares in `inputs`, is offered to the planner on purpose.
 */
function namesBehindPins(tool: unknown, field: PropertyKey[], compiler: CompileContext): Set<string> {
  if (!isObject(tool) || !isObject(tool.with)) return new Set();
  const declared = isObject(tool.inputs) ? tool.inputs : {};
  const read = Object.entries(tool.with).flatMap(([name, value]) => [
    ...compiler.data(value, [...field, name], { detached: true }).requirements.keys(),
  ]);
  return new Set([...Object.keys(tool.with), ...read.filter((name) => !Object.hasOwn(declared, name))]);
}

/** The MCP servers that a namespace may use. */
export function serversOf({ settings, namespace }: Pick<Environment, "settings" | "namespace">): string[] {
  const offered = Object.entries(settings.mcp_servers).filter(([, { namespaces }]) => namespaces.includes(namespace));
  return offered.map(([name]) => name);
}

function checkServers(servers: string[], compiler: CompileContext): void {
  const offered = serversOf(compiler.environment);
  for (const [index, server] of servers.entries()) {
    if (offered.includes(server)) continue;
    const hint = didYouMean(server, offered) || " The operator can add it in chainyard.yaml.";
    const complaint = `is "${server}", which is not among this namespace's mcp_servers.${hint}`;
    compiler.error(["mcp_servers", index], "unknown_mcp_server", complaint);
  }
}

function checkToolNames(spec: OrchestratorSpec, tools: Tools, compiler: CompileContext): void {
  const check = (name: string, field: Field) => {
    if (tools.has(name)) return;
    compiler.error(
      field,
      "unknown_tool",
      `names "${name}", which is not one of the tools.${didYouMean(name, tools.keys())}`,
    );
  };
  for (const field of ["return_direct", "datapipe"] as const) {
    for (const [index, name] of spec[field].entries()) check(name, [field, index]);
  }
  for (const [name, firsts] of Object.entries(spec.dependencies)) {
    check(name, ["dependencies", name]);
    for (const [index, first] of firsts.entries()) check(first, ["dependencies", name, index]);
  }
}

function checkDependenciesEnd(tools: Tools, compiler: CompileContext): void {
  const stuck = neverReady([...tools.keys()], (name) =>
    tools.get(name)?.dependencies.filter((first) => tools.has(first)),
  );
  for (const name of stuck) {
    compiler.error(["dependencies", name], "invalid_field", "leads into a circle, so the tool could never run.");
  }
}
