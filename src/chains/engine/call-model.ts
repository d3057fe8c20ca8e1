import { ChainyardError } from "../../base/errors.js";
import type { ModelReply, ModelRequest } from "../../connectors/models/model.js";
import type { Context } from "./context.js";
import { effect } from "./effect.js";
import { tooDear } from "./strict-budget.js";

/** A spec's model fields, as a request has them. */
export type ModelChoice = Omit<ModelRequest, "messages" | "schema" | "tools" | "tool_choice">;

const unfinished = {
  length: "The model's answer was cut at its token limit.",
  content_filter: "The provider's content filter stopped the model's answer.",
  refusal: "The model refused to answer.",
  incomplete: "The provider stopped the model before its answer was complete.",
};

/** One model call whose text is for the chain itself, and is never streamed. */
export function callModel(context: Context, request: ModelRequest): Promise<ModelReply> {
  return callModelForReply(context, request, false).then(usable);
}

/** The model call whose text is the chain's main output. It streams where that is the run's answer. */
export function callModelForAnswer(context: Context, request: ModelRequest): Promise<ModelReply> {
  return callModelForReply(context, request, context.streamsAnswer).then(usable);
}

/** For a caller that asks again by itself: a reply with nothing to use is no failure here. */
export async function callModelForReply(
  context: Context,
  asked: ModelRequest,
  streamsAnswer: boolean,
): Promise<ModelReply> {
  const { defaultModel } = context.execution.facts;
  const request = defaultModel === undefined ? asked : { ...asked, model: asked.model ?? defaultModel };
  const { spending, strictBudget, answer, streams, caller, files } = context.execution;
  const sink = streamsAnswer && streams ? answer : undefined;
  const reply = await effect(context, {
    type: "model",
    request,
    counted: strictBudget !== undefined,
    admit: () => spending.reserveCall(),
    perform: (options) => {
      const call = async (sent: ModelRequest, ceiling?: number) => {
        const made = await context.models.complete(sent, {
          ...options,
          caller,
          ceiling,
          sink,
          readFile: files.readFile,
          readText: files.readText,
        });
        spending.count(made, options.tries);
        return made;
      };
      return strictBudget?.make(request, context.models.resolve(request.model), options, call) ?? call(request);
    },
  });
  if (reply.over_budget) throw tooDear(reply.over_budget);
  const message = whyUnfinished(reply);
  if (message) context.execution.warn({ code: reply.finish_reason, message, path: context.path });
  if (message && streamsAnswer) answer.finishReason = reply.finish_reason;
  for (const warning of reply.warnings ?? []) context.execution.warn({ ...warning, path: context.path });
  const unpriced = spending.unpricedWarning(reply);
  if (unpriced) context.execution.warn({ ...unpriced, path: context.path });
  return reply;
}

/** Nothing for an answer that the model ended by itself. */
export function whyUnfinished({ finish_reason }: ModelReply): string | undefined {
  return finish_reason === "stop" || finish_reason === "tool_calls" ? undefined : unfinished[finish_reason];
}

function usable(reply: ModelReply): ModelReply {
  if (reply.unusable === undefined) return reply;
  throw new ChainyardError("invalid_model_output", `The model "${reply.model}" ${reply.unusable}`);
}
