import { asText, isObject, type Values } from "../../../schemas/json.js";
import { parseSignature } from "../../chains/prompts/signature.js";
import { mapSteps, type StepMapping } from "../batches/map-steps.js";

/** One job that a step gives a model. Most steps have one, and an `api` or an orchestrator has two. */
export interface Role {
  path: string;
  step: Values;
  /** Where in the step its instructions are. */
  field: readonly [string] | readonly [string, string];
  /** The template that is there now, or that stands for it. */
  instructions: string;
  /** What the model does, in words for the teacher. */
  task: string;
  /** What it gives: a label, the step's answer, or a move that only its own reply shows. */
  gives: "label" | "answer" | "move";
  /** How it takes examples: also as the nearest of a data set, only written out, or quoted in its instructions. */
  takes: "nearest" | "written" | "quoted" | "none";
}

type RoleOfKind = Omit<Role, "path" | "step" | "instructions"> & { otherwise?: string };

function rolesOfKind(step: Values): RoleOfKind[] {
  switch (step.type) {
    case "llm":
      return [{ field: ["system"], task: "answers a message", gives: "answer", takes: "nearest" }];
    case "retrieval_qa":
      return [
        { field: ["system"], task: "answers from passages that a search found", gives: "answer", takes: "written" },
      ];
    case "comparison": {
      const takes = step.candidates ? "none" : "nearest";
      return [{ field: ["instructions"], task: "reasons, and then answers a question", gives: "answer", takes }];
    }
    case "choice": {
      const task = `picks one of these for a message: ${labelsOf(step).join(", ")}`;
      return step.picker ? [] : [{ field: ["instructions"], task, gives: "label", takes: "nearest" }];
    }
    case "api": {
      const prompt = { takes: "quoted", otherwise: "{{input}}" } as const;
      return [
        { ...prompt, field: ["request_prompt"], task: "writes an HTTP request that serves a question", gives: "move" },
        { ...prompt, field: ["answer_prompt"], task: "answers a question from an API's response", gives: "answer" },
      ];
    }
    case "orchestrator":
      return [
        { field: ["planning", "instructions"], task: "decides which tools to call", gives: "move", takes: "quoted" },
        {
          field: ["responding", "instructions"],
          task: "answers from its tools' results",
          gives: "answer",
          takes: "quoted",
        },
      ];
    default:
      return [];
  }
}

/** Every role in a spec and in the chains that it refers to, except in the steps that have stand-ins. */
export async function rolesIn(spec: Values, replace: Values, storedSpec: StepMapping["storedSpec"]): Promise<Role[]> {
  const roles: Role[] = [];
  await mapSteps(spec, {
    storedSpec,
    standIn: (step, path) => (Object.hasOwn(replace, path) ? step : undefined),
    change(step, path) {
      for (const { otherwise = "", ...role } of rolesOfKind(step)) {
        const written = role.field.reduce<unknown>((part, name) => (isObject(part) ? part[name] : undefined), step);
        roles.push({ ...role, path, step, instructions: asText(written ?? otherwise) });
      }
      return step;
    },
  });
  return roles;
}

export function labelsOf({ choices, tools }: Values): string[] {
  return Object.keys(tools ?? choices ?? {});
}

/** The fields of a typed answer, with the main one last. An answer in text has none. */
export function answerFieldsOf({ type, signature, outputs }: Values): string[] {
  if (type !== "llm" && type !== "comparison") return [];
  const parsed = typeof signature === "string" ? parseSignature(signature) : undefined;
  const signed = typeof parsed === "object" ? parsed.outputs.map(({ name }) => name) : [];
  const fields = [...Object.keys(outputs ?? {}).filter((name) => !signed.includes(name)), ...signed];
  return type === "comparison" && fields.length === 0 ? ["output"] : fields;
}
