import { isObject, type Values } from "../../../schemas/json.js";
import type { OrchestratorSpec } from "../../../schemas/kinds/orchestrator.js";
import type { Chain, Environment } from "../../checker/chain.js";
import { mismatchFinder, pick } from "../../checker/declared.js";
import { inputNames, inputSchemaOf, isPlainName, perhaps } from "../../checker/needs.js";
import { untyped } from "../../checker/scope.js";
import type { Field, Schemas, Site } from "../../checker/site.js";
import type { Fault } from "../../errors.js";
import { asSchema } from "../../json-schema/keywords.js";
import { didYouMean } from "../../text/suggest.js";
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
}

export type Tools = ReadonlyMap<string, Tool>;

/**
 * The `arguments` of an `mcp` chain that takes them as one input, whose fields the planner is shown as the inputs. A
 * server's arguments may be optional with no default, or have reserved names, as a chain's inputs may not.
 */
export const wholeArguments = "{{arguments}}";

export function checkTools(spec: OrchestratorSpec, site: Site): Tools {
  const entries = Object.entries(spec.tools);
  const tools = new Map(entries.map(([name, child], index) => [name, checkTool(name, child, index, spec, site)]));
  // A server's tools replace its name when the spec is pinned. Where one is left, the tools' names are not all known.
  if (spec.mcp_servers.length > 0) {
    checkServers(spec.mcp_servers, site);
    return tools;
  }

  if (tools.size === 0) site.warn("tools", "missing_field", "is empty, so the planner has nothing to use.");
  checkToolNames(spec, tools, site);
  checkDependenciesEnd(tools, site);
  return tools;
}

function checkTool(name: string, child: unknown, index: number, spec: OrchestratorSpec, site: Site): Tool {
  const chain = site.child(child, ["tools", name], undefined, { typeOf: untyped });
  const pinned = namesBehindPins(child, ["tools", name, "with"], site);
  const isPlanners = (input: string) => isPlainName(input) && !pinned.has(input);
  const inherited = new Map([...chain.needs].filter(([input]) => !isPlanners(input)));
  site.need(perhaps(inherited));
  const offered = new Map([...chain.needs].filter(([input, need]) => isPlanners(input) && need.presence !== "hidden"));
  const spreads =
    isObject(child) && child.arguments === wholeArguments && offered.has("arguments") && offered.size === 1;
  const { properties, required } = (spreads && offered.get("arguments")?.schema) || inputSchemaOf(offered);
  const fields = Object.entries(asSchema(properties)).filter(([input]) => input !== "__proto__");
  const inputs = new Map(fields.map(([input, schema]) => [input, asSchema(schema)]));
  const inheritedNames = inputNames(inherited);
  return {
    name,
    index,
    chain,
    inputs,
    required: [...inputs.keys()].filter((input) => Array.isArray(required) && required.includes(input)),
    findMismatches: mismatchFinder(inputs, "invalid_input"),
    valuesFor: (planned, own) => ({ ...(spreads ? { arguments: planned } : planned), ...pick(own, inheritedNames) }),
    dependencies: (Object.hasOwn(spec.dependencies, name) && spec.dependencies[name]) || [],
    returnsDirect: spec.return_direct.includes(name),
    piped: spec.datapipe.includes(name),
  };
}

/**
 * What a tool's `with` sets, and what it reads: a planner that wrote the one would be setting the other. A name that
 * is only read, and that the tool declares in `inputs`, is offered to the planner on purpose.
 */
function namesBehindPins(tool: unknown, field: PropertyKey[], site: Site): Set<string> {
  if (!isObject(tool) || !isObject(tool.with)) return new Set();
  const declared = isObject(tool.inputs) ? tool.inputs : {};
  const read = Object.entries(tool.with).flatMap(([name, value]) => [
    ...site.data(value, [...field, name], { detached: true }).needs.keys(),
  ]);
  return new Set([...Object.keys(tool.with), ...read.filter((name) => !Object.hasOwn(declared, name))]);
}

/** The MCP servers that a namespace may use. */
export function serversOf({ settings, namespace }: Pick<Environment, "settings" | "namespace">): string[] {
  const offered = Object.entries(settings.mcp_servers).filter(([, { namespaces }]) => namespaces.includes(namespace));
  return offered.map(([name]) => name);
}

function checkServers(servers: string[], site: Site): void {
  const offered = serversOf(site.environment);
  for (const [index, server] of servers.entries()) {
    if (offered.includes(server)) continue;
    const hint = didYouMean(server, offered) || " The operator can add it in chainyard.yaml.";
    const complaint = `is "${server}", which is not among this namespace's mcp_servers.${hint}`;
    site.error(["mcp_servers", index], "unknown_mcp_server", complaint);
  }
}

function checkToolNames(spec: OrchestratorSpec, tools: Tools, site: Site): void {
  const check = (name: string, field: Field) => {
    if (tools.has(name)) return;
    site.error(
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

function checkDependenciesEnd(tools: Tools, site: Site): void {
  const stuck = neverReady([...tools.keys()], (name) =>
    tools.get(name)?.dependencies.filter((first) => tools.has(first)),
  );
  for (const name of stuck) {
    site.error(["dependencies", name], "invalid_field", "leads into a circle, so the tool could never run.");
  }
}
