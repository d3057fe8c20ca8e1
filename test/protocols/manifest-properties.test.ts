import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { ChainyardError } from "../../src/base/errors.js";
import { parseYamlDocuments } from "../../src/base/text/parse-data.js";
import { checkSpec } from "../../src/chains/compiler/check-spec.js";
import { kinds } from "../../src/chains/kinds/kinds.js";
import { convertChain } from "../../src/service/arcadia/convert-chain.js";
import { planImport } from "../../src/service/arcadia/plan-import.js";
import { readManifests } from "../../src/service/arcadia/read-manifests.js";
import { tries } from "../support/tries.js";
import { fixture } from "./manifests.js";

const text = `${fixture("tutor")}---\n${fixture("handbook")}`;
const documents = parseYamlDocuments(text, { maxDepth: 128 });
const settings = { credentials: {}, commands: {}, mcp_servers: {}, limits: limitsSchema.parse({}) };

function convert(source) {
  const read = readManifests(source, 128);
  const { sources, objects, warnings } = planImport(read.objects, []);
  const chains = sources.map((each) => convertChain(each, { namespace: "default", objects, models: undefined }));
  return {
    specs: chains.map(({ spec }) => spec),
    warnings: [read, { warnings }, ...chains].flatMap((part) => part.warnings),
  };
}

function expectChainsOrRefusal(source) {
  let specs = [];
  try {
    ({ specs } = convert(source));
  } catch (error) {
    if (!(error instanceof ChainyardError)) throw error;
    expect(error.message).toMatch(/line \d+|\/\d+|"[\w.-]+"|no manifest/);
  }
  for (const spec of specs) expect(checkSpec(spec, kinds, { namespace: "default", settings }).errors).toBeUndefined();
}

/** The path of every value. */
const pathsIn = (value, path = []) => [
  path,
  ...Object.entries(typeof value === "object" ? value : {}).flatMap(([key, child]) => pathsIn(child, [...path, key])),
];
const valueAt = (root, path) => path.reduce((value, key) => value?.[key], root);
const paths = pathsIn(documents).slice(1);

describe("manifests", () => {
  it("with any values in any places become chains that pass the check, or are refused with the place", () => {
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(...paths.map((path) => valueAt(documents, path))),
      fc.constantFrom(undefined, 0, "", "constructor", "\0\ud800", "{{", JSON.parse('{"__proto__": {"kind": "List"}}')),
    );
    const changes = fc.array(fc.tuple(fc.constantFrom(...paths), value), { minLength: 1, maxLength: 3 });
    const property = fc.property(changes, (made) => {
      const changed = structuredClone(documents);
      for (const [path, replacement] of made) {
        const owner = valueAt(changed, path.slice(0, -1));
        if (typeof owner === "object" && owner !== null) owner[path.at(-1)] = structuredClone(replacement);
      }
      expectChainsOrRefusal(JSON.stringify(changed));
    });
    fc.assert(property, tries(600));
  });

  it("with any slip of the keyboard do too", () => {
    const typed = fc.string({ unit: fc.constantFrom(..." \n\t:-{}[]\"'#&*|.0x", "---\n"), maxLength: 3 });
    const property = fc.property(fc.nat(text.length), fc.nat(6), typed, (at, lost, put) =>
      expectChainsOrRefusal(text.slice(0, at) + put + text.slice(at + lost)),
    );
    fc.assert(property, tries(400));
  });

  it("give the same chains in any order", () => {
    const expected = convert(text).specs;
    const property = fc.property(fc.shuffledSubarray(documents, { minLength: documents.length }), (shuffled) => {
      expect(new Set(convert(JSON.stringify(shuffled)).specs)).toEqual(new Set(expected));
    });
    fc.assert(property, tries(50));
  });

  it("have an unknown field named in a warning, wherever in a spec it is", () => {
    const owners = paths.filter((path) => path[1] === "spec" && valueAt(documents, path).constructor === Object);
    for (const path of owners.filter((each) => !each.includes("fileGroups"))) {
      const changed = structuredClone(documents);
      valueAt(changed, path).novelty = 1;
      expect(convert(JSON.stringify(changed)).warnings.map((warning) => warning.path)).toContain(
        `/${path.join("/")}/novelty`,
      );
    }
  });
});
