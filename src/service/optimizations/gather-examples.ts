import type { CaseResult } from "../../../schemas/batch.js";
import { isObject } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { pick } from "../../chains/compiler/declared.js";
import type { Example } from "./edits.js";
import { scoreOf } from "./lab.js";
import { turnsIn, wantedOf } from "./read-steps.js";
import { answerFieldsOf, type Role } from "./roles.js";
import type { Search } from "./search.js";

const longestExample = 6000;
const mostTraced = 8;

/** All the examples that there are for one role. */
export interface Pool {
  role: Role;
  examples: Example[];
  /** Whether the cases' `expected` says what the role should give, so that the data set can serve as its examples. */
  fitsDataset: boolean;
}

/** Takes examples from the training cases: from `expected`, and from the best candidate's traces where it scored well. */
export async function gatherExamples(search: Search): Promise<Pool[]> {
  const { lab, best, samples } = search;
  const pools = lab.roles.filter(({ takes }) => takes !== "none").map((role) => poolFromCases(role, search));
  const traced = pools.filter(({ examples }) => examples.length === 0);
  const results: CaseResult[] = [];
  for (const cases of traced.length > 0 ? samples.training.slice(0, mostTraced) : [])
    results.push(...(await search.run(best, cases)));
  // A judge may give full marks to nothing, so good is near the best that it gave.
  const good = Math.max(0.5, 0.9 * Math.max(...results.map((result) => scoreOf(result) ?? 0)));

  for (const result of results) {
    const steps = await lab.stepsOf(result);
    for (const pool of traced) {
      for (const { calledModel: _, wasAnswer, ...given } of turnsIn(steps, pool.role, result)) {
        const wanted = wantedOf(pool.role, result.expected, wasAnswer);
        pool.fitsDataset ||= wanted !== undefined;
        add(pool, (scoreOf(result) ?? 0) >= good ? given : { input: given.input, output: wanted });
      }
    }
  }
  return pools;
}

/** A step that is the whole chain and shows the model its inputs as they are needs no trace. */
function poolFromCases(role: Role, { lab }: Search): Pool {
  const pool: Pool = { role, examples: [], fitsDataset: false };
  const { type, prompt, signature, with: changed } = role.step;
  // A comparison's examples are worth more with the reasoning that only a trace has.
  if (role.path !== "/" || prompt !== undefined || changed !== undefined || type === "comparison") return pool;
  const { inputNames } = lab.job.plan;
  const names = signature === undefined && inputNames.includes("input") ? ["input"] : inputNames;
  for (const { inputs, expected } of lab.split.training) {
    const shown = pick(inputs, names);
    const input = Object.keys(shown).length === 1 && typeof shown.input === "string" ? shown.input : shown;
    add(pool, { input, output: wantedOf(role, expected, true) });
  }
  pool.fitsDataset = pool.examples.length > 0;
  return pool;
}

function add({ role, examples }: Pool, example: Example): void {
  const { output } = example;
  // An `llm` shows an example as a turn, from which a model would learn to leave out the fields that it lacks.
  const isPartial =
    role.step.type === "llm" &&
    isObject(output) &&
    answerFieldsOf(role.step).some((name) => !Object.hasOwn(output, name));
  if (output !== undefined && !isPartial && toJson(example).length <= longestExample) examples.push(example);
}
