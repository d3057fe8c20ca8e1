import type { CaseResult } from "../../../schemas/batch.js";
import { scoreOf } from "./lab.js";
import { turnsIn } from "./read-steps.js";
import { warn } from "./record.js";
import type { Role } from "./roles.js";
import { type Contender, OutOfBudget, type Search } from "./search.js";
import { shuffled } from "./split-cases.js";
import { instructionsIn, type Mistake, teacherInputs, teacherSpec } from "./teacher.js";
import { withPlaceholdersOf } from "./template-text.js";

const mostMistakes = 4;
const mostRounds = 60;
/** The rounds with no gain, for each role, after which it gives up. */
const patience = 5;

/** Has the teacher rewrite one role's instructions at a time, from the cases that a good candidate got wrong. */
export async function searchInstructions(search: Search): Promise<void> {
  const { lab, samples } = search;
  const { plan, progress } = lab.job;
  let gainedAt = 0;
  for (let round = 0; round < mostRounds && round - gainedAt < patience * lab.roles.length; round++) {
    if (await search.isPerfect()) return;
    const earlier = search.best;
    const parent = shuffled(leaders(search.contenders), `${plan.seed} ${round}`)[0] ?? earlier;
    const cases = samples.training[round % samples.training.length];
    if (!cases) return;
    const lesson = await findLesson(search, await search.run(parent, cases), round);
    if (!lesson) continue;

    const { role, mistakes } = lesson;
    const current = parent.edits.get(role)?.instructions ?? role.instructions;
    const reply = await lab.ask(teacherSpec(plan.teacher), teacherInputs(role, current, mistakes), search.kept);
    if (!reply) throw new OutOfBudget();
    if (reply.error) {
      const message = `The teacher failed, so no more instructions were tried: ${reply.error.message}`;
      warn(progress, reply.error.code, message);
      return;
    }
    const rewrite = instructionsIn(reply.text ?? "");
    if (rewrite === "") continue;
    const instructions = withPlaceholdersOf(role.instructions, rewrite);
    const change = `new ${role.field.join(".")}`;
    await search.audition(parent, { method: "instructions", change, edits: [[role, { instructions }]] }, cases);
    if (search.best !== earlier) gainedAt = round;
  }
}

/** Each candidate once for every validation case on which it is the best, unless another is as good on all and better on some. */
function leaders(contenders: Contender[]): Contender[] {
  const covers = (a: Contender, b: Contender) => a.scores.every((score, index) => score >= (b.scores[index] ?? 0));
  const front = contenders.filter((one) => !contenders.some((other) => covers(other, one) && !covers(one, other)));
  return front.flatMap((one) =>
    one.scores.flatMap((score, index) =>
      score > 0 && front.every((other) => score >= (other.scores[index] ?? 0)) ? [one] : [],
    ),
  );
}

/** The worst cases, with the role whose turn it is among those that called a model in them. */
async function findLesson(
  { lab }: Search,
  results: CaseResult[],
  round: number,
): Promise<{ role: Role; mistakes: Mistake[] } | undefined> {
  const worst = results
    .filter((result) => (scoreOf(result) ?? 1) < 1)
    .sort((a, b) => (scoreOf(a) ?? 0) - (scoreOf(b) ?? 0))
    .slice(0, mostMistakes);
  const traces = await Promise.all(worst.map((result) => lab.stepsOf(result)));
  const lessons = lab.roles.flatMap((role) => {
    const mistakes = worst.flatMap((result, index) => {
      const turn = turnsIn(traces[index] ?? [], role, result).find(({ calledModel }) => calledModel);
      return turn ? [{ result, turn }] : [];
    });
    return mistakes.length > 0 ? [{ role, mistakes }] : [];
  });
  return lessons[round % lessons.length];
}
