import fc from "fast-check";

const names = ["input", "output", "a", "b", "choice"];
const name = fc.constantFrom(...names);
const stepName = fc.constantFrom("first", "second");
const rarely = (arbitrary, oneIn = 6) =>
  fc.oneof({ weight: oneIn - 1, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const fieldsOf = (value, minKeys = 0) => fc.dictionary(name, value, { minKeys, maxKeys: 2, noNullPrototype: true });

const template = fc.oneof(
  { weight: 4, arbitrary: name.map((read) => `{{${read}}}`) },
  { weight: 2, arbitrary: name.map((read) => `<{{${read}}}>`) },
  { weight: 2, arbitrary: name.map((read) => `{{ has(${read}) ? ${read} : 0 }}`) },
  { weight: 3, arbitrary: fc.constantFrom("x", "y", 1, 2.5, true, null, [1], { k: "v" }) },
  { weight: 1, arbitrary: name.map((read) => `{{ [inputs.${read}] }}`) },
  { weight: 1, arbitrary: fc.tuple(stepName, name).map(([step, read]) => `{{ steps.${step}.${read} }}`) },
);

const schema = fc.constantFrom(
  {},
  {},
  { type: "string" },
  { type: "integer" },
  { default: 7 },
  { type: "string", default: "d" },
);

const common = (chain) => ({
  name: rarely(stepName, 3),
  with: rarely(fieldsOf(template)),
  inputs: rarely(fieldsOf(schema), 14),
  outputs: rarely(fieldsOf(schema, 1), 14),
  max_attempts: rarely(fc.constant(2)),
  fallback: rarely(chain),
});

/** Specs of every kind that needs no other server. Many have problems; the checker says which do not. */
export const { chain: specs } = fc.letrec((tie) => {
  const chain = tie("chain");
  const kind = (type, fields) => fc.record({ type: fc.constant(type), ...fields, ...common(chain) });
  const some = (child) =>
    fc.dictionary(fc.constantFrom("x", "y", "output"), child, { minKeys: 1, maxKeys: 3, noNullPrototype: true });
  const plain = fc.record({ type: fc.constant("transform"), output: fieldsOf(template) });
  return {
    chain: fc.oneof(
      { maxDepth: 3, depthSize: "xlarge", depthIdentifier: "chain" },
      fc.oneof(plain, fc.constant({ type: "llm" })),
      kind("llm", {
        prompt: rarely(
          name.map((read) => `About {{${read}}}`),
          2,
        ),
        signature: rarely(fc.constantFrom("input -> a: int", "a -> b, choice"), 3),
      }),
      kind("transform", { output: fieldsOf(template) }),
      { weight: 3, arbitrary: kind("pipeline", { steps: fc.array(chain, { minLength: 1, maxLength: 3 }) }) },
      {
        weight: 3,
        arbitrary: fc
          .tuple(
            kind("choice", {
              picker: rarely(
                fc.oneof(
                  chain,
                  fieldsOf(template).map((output) => ({ type: "transform", output: { ...output, choice: "x" } })),
                ),
                2,
              ),
              ignore_keys: rarely(fc.array(name, { maxLength: 1 })),
              emit_io_info: fc.boolean(),
            }),
            fc.constantFrom("choices", "choices", "tools"),
            some(fc.oneof({ weight: 5, arbitrary: chain }, { weight: 1, arbitrary: fc.constant({ type: "fail" }) })),
            rarely(fieldsOf(template), 4),
          )
          .map(([spec, field, branches, prepared]) => {
            const label = Object.keys(branches).at(-1);
            return {
              ...spec,
              [field]: branches,
              default: label,
              prep_picker_output: prepared && { [label]: prepared },
            };
          }),
      },
      kind("parallel", { branches: some(chain) }),
      kind("map", { over: fc.array(template, { maxLength: 2 }), chain }),
      kind("loop", {
        chain,
        until: fc.constantFrom("{{false}}", "{{ has(a) }}", "{{ input == 'x' }}"),
        max_rounds: fc.constantFrom(1, 2),
      }),
      kind("comparison", {
        signature: fc.constantFrom("input -> a", "b -> a: int"),
        strategy: fc.constantFrom("synthesize", "judge", "vote"),
        attempts: fc.constant(2),
        candidates: rarely(fc.array(chain, { minLength: 1, maxLength: 2 }), 3),
      }),
    ),
  };
});
