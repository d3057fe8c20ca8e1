import type { JsonSchema, Values } from "../../../schemas/json.js";
import { JsonSet } from "../../base/bounded/json-equality.js";
import { matchesPattern } from "../../base/bounded/pattern.js";
import type { Work } from "../../base/bounded/work.js";
import { didYouMean } from "../../base/text/suggest.js";
import { type Check, type CompileCheck, countChecks, inside, mismatch } from "./check.js";
import { quote } from "./json-types.js";
import { asSchema, listAt } from "./keywords.js";

export function listChecks(schema: JsonSchema, compile: CompileCheck): Check<unknown[]>[] {
  const checks = countChecks<unknown[]>(schema, "Items", ["item", "items"], (list) => list.length);
  if (schema.prefixItems || schema.items !== undefined) checks.push(itemsCheck(schema, compile));
  if (schema.contains !== undefined) checks.push(containsCheck(schema, compile));
  if (schema.uniqueItems) checks.push(uniqueCheck);
  return checks;
}

function itemsCheck(schema: JsonSchema, compile: CompileCheck): Check<unknown[]> {
  const first = listAt(schema, "prefixItems").map(compile);
  const rest = compile(schema.items);
  return (list, work) => {
    for (let index = 0; index < list.length; index++) {
      const found = (first[index] ?? rest)(list[index], work);
      if (found) return inside(index, found);
    }
    return undefined;
  };
}

function containsCheck(schema: JsonSchema, compile: CompileCheck): Check<unknown[]> {
  const check = compile(schema.contains);
  const least = Number(schema.minContains ?? 1);
  const most = Number(schema.maxContains ?? Number.POSITIVE_INFINITY);
  return (list, work) => {
    const count = list.filter((item) => !check(item, work)).length;
    if (count >= least && count <= most) return undefined;
    const bound = count < least ? `at least ${least}` : `at most ${most}`;
    return mismatch(() => `must have ${bound} of the items that "contains" describes, not ${count}`);
  };
}

const uniqueCheck: Check<unknown[]> = (list, work) => {
  const seen = new JsonSet();
  const repeated = list.findIndex((item) => !seen.add(item, work));
  return repeated < 0 ? undefined : { trail: [repeated], explain: () => "must not repeat an earlier item" };
};

export function objectChecks(schema: JsonSchema, compile: CompileCheck): Check<Values>[] {
  const count = (object: Values, work: Work) => work.keysOf(object).length;
  const checks = countChecks(schema, "Properties", ["property", "properties"], count);
  if (schema.required) checks.push(requiredCheck(listAt(schema, "required"), ""));
  if (schema.properties || schema.patternProperties || schema.additionalProperties !== undefined) {
    checks.push(propertiesCheck(schema, compile));
  }
  if (schema.propertyNames !== undefined) checks.push(namesCheck(compile(schema.propertyNames)));
  const dependentNames = asSchema(schema.dependentRequired);
  for (const name of Object.keys(dependentNames)) {
    checks.push(whenPresent(name, requiredCheck(listAt(dependentNames, name), `, since it has ${quote(name)}`)));
  }
  for (const [name, dependent] of Object.entries(asSchema(schema.dependentSchemas))) {
    checks.push(whenPresent(name, compile(dependent)));
  }
  return checks;
}

function whenPresent(name: string, check: Check<Values>): Check<Values> {
  return (object, work) => (Object.hasOwn(object, name) ? check(object, work) : undefined);
}

function requiredCheck(required: readonly unknown[], reason: string): Check<Values> {
  const names = required.map(String);
  return (object, work) => {
    work.spend(names.length * 2);
    const absent = names.find((name) => !Object.hasOwn(object, name) || object[name] === undefined);
    return absent === undefined ? undefined : mismatch(() => `must have the property ${quote(absent)}${reason}`);
  };
}

function propertiesCheck(schema: JsonSchema, compile: CompileCheck): Check<Values> {
  const checksAt = (keyword: string) =>
    Object.entries(asSchema(schema[keyword])).map(([key, subschema]) => [key, compile(subschema)] as const);
  const named = new Map(checksAt("properties"));
  const patterned = checksAt("patternProperties");
  const additional = compile(schema.additionalProperties);
  return (object, work) => {
    for (const key of work.keysOf(object)) {
      const value = object[key];
      if (value === undefined) continue;
      const check = named.get(key);
      let found = check?.(value, work);
      let known = check !== undefined;
      for (const [pattern, patternCheck] of patterned) {
        if (found || !matchesPattern(pattern, key, work)) continue;
        known = true;
        found = patternCheck(value, work);
      }
      if (!known && schema.additionalProperties === false) {
        const suggestion = () => didYouMean(key, named.keys()).replace(/^ Did/, "; did");
        found = mismatch(() => `is not a known property${suggestion()}`);
      } else if (!known) found = additional(value, work);
      if (found) return inside(key, found);
    }
    return undefined;
  };
}

function namesCheck(check: Check): Check<Values> {
  return (object, work) => {
    for (const key of work.keysOf(object)) {
      const found = check(key, work);
      if (found) return { trail: [key], explain: () => `has a name that ${found.explain()}` };
    }
    return undefined;
  };
}
