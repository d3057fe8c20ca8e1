import type { ASTNode } from "@marcbachmann/cel-js";
import { exactInteger, mostDigits } from "../../../schemas/json-text.js";
import { patternProblem } from "../../base/bounded/pattern.js";
import { didYouMean } from "../../base/text/suggest.js";
import { quote } from "../json-schema/json-types.js";
import { type Expression, literalText, type Macro, macroNames, SyntaxProblem } from "./expression.js";
import { functions, typeNames } from "./functions.js";
import { operators } from "./operators.js";
import { lengthsOfDuration, timeKindOf, zoneArgumentOf } from "./time-functions.js";
import { aTimeZone, isTimeZone } from "./time-zones.js";

interface Scope {
  variables: string[];
  depth: number;
  counted: { nodes: number };
}

const deepest = 250;
const specialForms = [...macroNames, "has", "hasValue", "value", "or", "orValue"];
const habits = new Map(
  Object.entries({
    ...{ len: "size", length: "size", count: "size", str: "string", float: "double", includes: "contains" },
    ...{ lower: "lowerAscii", toLowerCase: "lowerAscii", upper: "upperAscii", toUpperCase: "upperAscii" },
    ...{ strip: "trim", now: "today", any: "exists", some: "exists", every: "all", default: "orValue" },
  }),
);

/** Turns the parser's tree into ours. Throws a SyntaxProblem for a call that could never work. */
export function resolveTree(root: ASTNode): Expression {
  return resolve(root, { variables: [], depth: 0, counted: { nodes: 0 } });
}

function refuse(node: ASTNode, message: string): never {
  throw new SyntaxProblem(message, node.start);
}

function deeper(node: ASTNode, scope: Scope): Scope {
  if (scope.depth >= deepest) refuse(node, `The expression is nested more than ${deepest} deep.`);
  scope.counted.nodes++;
  return { variables: scope.variables, depth: scope.depth + 1, counted: scope.counted };
}

function resolve(node: ASTNode, outer: Scope): Expression {
  const scope = deeper(node, outer);
  const child = (part: ASTNode) => resolve(part, scope);
  if (isOptional(node)) {
    return { kind: "optional", options: optionsOf(node, scope), otherwise: { kind: "literal", value: null } };
  }
  switch (node.op) {
    case "value":
      return { kind: "literal", value: literalValue(node) };
    case "id": {
      const slot = scope.variables.lastIndexOf(node.args);
      return slot < 0 ? { kind: "name", name: node.args } : { kind: "variable", slot };
    }
    case ".":
    case ".?":
    case "[]":
    case "[?]":
      return resolvePath(node, scope);
    case "list":
      return { kind: "list", items: node.args.map(child) };
    case "map":
      return { kind: "object", entries: node.args.map(([key, value]) => [child(key), child(value)]) };
    case "?:": {
      const [test, whenTrue, whenFalse] = node.args;
      return { kind: "conditional", test: child(test), whenTrue: child(whenTrue), whenFalse: child(whenFalse) };
    }
    case "||":
    case "&&":
      return { kind: "logic", decidedBy: node.op === "||", left: child(node.args[0]), right: child(node.args[1]) };
    case "call":
      return resolveCall(node, node.args[0], node.args[1], scope);
    case "rcall": {
      const [name, receiver, rest] = node.args;
      const namespace = receiver.op === "id" ? `${receiver.args}.${name}` : "";
      const isNamespaced = rest.length > 0 && /^(cel\.bind|math\.(abs|ceil|floor|round))$/.test(namespace);
      return resolveCall(node, name, isNamespaced ? rest : [receiver, ...rest], scope);
    }
    default: {
      const parts = [node.args].flat();
      const comparesTypes = parts.some((part) => part.op === "call" && part.args[0] === "type");
      const operands = parts.map((part) => (comparesTypes ? resolveTypeName(part, scope) : child(part)));
      return { kind: "call", name: node.op, operation: operators[node.op], operands };
    }
  }
}

function literalValue(node: Extract<ASTNode, { op: "value" }>) {
  const value = node.args;
  if (value instanceof Uint8Array) refuse(node, "JSON has no bytes; use a string.");
  if (value === null || (typeof value !== "bigint" && typeof value !== "object")) return value;
  const digits = String(value.valueOf());
  return digits.length > mostDigits
    ? refuse(node, `The integer has more than ${mostDigits} digits.`)
    : exactInteger(digits);
}

/** `list` and `string` are likely names for inputs, so they mean types only where compared with a `type(...)`. */
function resolveTypeName(node: ASTNode, scope: Scope): Expression {
  if (node.op === "id" && Object.values(typeNames).includes(node.args)) return { kind: "literal", value: node.args };
  if (node.op !== "list") return resolve(node, scope);
  return { kind: "list", items: node.args.map((item) => resolveTypeName(item, deeper(item, scope))) };
}

function isOptional(node: ASTNode): boolean {
  if (node.op === "." || node.op === "[]") return isOptional(node.args[0]);
  return node.op === ".?" || node.op === "[?]" || (node.op === "rcall" && node.args[0] === "or");
}

/** A chain of fields and indexes, without its `?` marks: whoever holds it decides what an absence means. */
function resolvePath(node: ASTNode, outer: Scope): Expression {
  if (node.op !== "." && node.op !== ".?" && node.op !== "[]" && node.op !== "[?]") return resolve(node, outer);
  const scope = deeper(node, outer);
  const [container, key] = node.args;
  return {
    kind: "member",
    container: resolvePath(container, scope),
    key: typeof key === "string" ? { kind: "literal", value: key } : resolve(key, scope),
  };
}

function optionsOf(node: ASTNode, scope: Scope): Expression[] {
  if (node.op !== "rcall" || node.args[0] !== "or") return [resolvePath(node, scope)];
  return [node.args[1], ...node.args[2]].flatMap((option) => optionsOf(option, deeper(option, scope)));
}

function resolveCall(node: ASTNode, name: string, parts: ASTNode[], scope: Scope): Expression {
  const [first, second, third] = parts;
  const macro = macroNames.find((known) => known === name);
  if (macro) return resolveMacro(node, macro, parts, scope);
  if ((name === "has" || name === "hasValue") && first && parts.length === 1) {
    const options = optionsOf(first, scope);
    if (options.every(({ kind }) => ["name", "variable", "member"].includes(kind))) return { kind: "has", options };
  }
  if (name === "orValue" && first && second && parts.length === 2) {
    return { kind: "optional", options: optionsOf(first, scope), otherwise: resolve(second, scope) };
  }
  if (name === "value" && first && parts.length === 1) {
    const options = optionsOf(first, scope);
    const otherwise = options.pop();
    if (otherwise) return { kind: "optional", options, otherwise };
  }
  if (name === "bind" && first?.op === "id" && second && third && parts.length === 3) {
    const body = resolve(third, { ...scope, variables: [...scope.variables, first.args] });
    return { kind: "bind", slot: scope.variables.length, value: resolve(second, scope), body };
  }
  if (specialForms.includes(name)) {
    refuse(node, `"${name}" is for a name or a field that may be absent, as in has(a.b) or a.?b.orValue(0).`);
  }
  return resolveFunction(node, name, parts, scope);
}

function resolveFunction(node: ASTNode, name: string, parts: ASTNode[], scope: Scope): Expression {
  const operation = functions.get(name);
  if (!operation) {
    const meant = habits.get(name);
    const advice = meant ? ` Did you mean "${meant}"?` : didYouMean(name, [...functions.keys(), ...specialForms]);
    refuse(node, `There is no function ${quote(name)}.${advice}`);
  }
  const [least, most] = operation.arity;
  if (parts.length < least || parts.length > most) {
    const receivers = node.op === "rcall" && least > 0 && parts.length > node.args[2].length ? 1 : 0;
    const wanted = least === most ? `${most - receivers}` : `${least - receivers} to ${most - receivers}`;
    refuse(node, `"${name}" takes ${wanted} argument${wanted === "1" ? "" : "s"}, not ${parts.length - receivers}.`);
  }
  const operands = parts.map((part) => resolve(part, scope));
  const pattern = name === "matches" ? literalText(operands[1]) : undefined;
  const problem = pattern && patternProblem(pattern);
  if (problem) refuse(parts[1] ?? node, `The pattern ${problem}.`);
  const zoneAt = zoneArgumentOf(name) ?? -1;
  const zone = literalText(operands[zoneAt]);
  if (zone !== undefined && !isTimeZone(zone)) refuse(parts[zoneAt] ?? node, `${quote(zone)} is not ${aTimeZone}.`);
  const length =
    operands.length === 1 && timeKindOf(operands[0]) === "duration" ? lengthsOfDuration.get(name) : undefined;
  return { kind: "call", name, operation: length ?? operation, operands };
}

function resolveMacro(node: ASTNode, name: Macro["name"], parts: ASTNode[], scope: Scope): Macro {
  const [range, variable, ...bodies] = parts;
  if (!range || variable?.op !== "id" || bodies.length < 1 || bodies.length > (name === "map" ? 2 : 1)) {
    refuse(node, `"${name}" takes a variable and an expression, as in items.${name}(item, item > 0).`);
  }
  const before = scope.counted.nodes;
  const inner = { ...scope, variables: [...scope.variables, variable.args] };
  const resolved = bodies.map((body) => resolve(body, inner));
  const cost = scope.counted.nodes - before;
  const result = name === "map" ? resolved.pop() : undefined;
  const slot = scope.variables.length;
  return { kind: "macro", name, range: resolve(range, scope), slot, test: resolved[0], result, cost };
}
