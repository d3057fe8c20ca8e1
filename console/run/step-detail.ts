import type { Usage } from "../../schemas/run.js";
import type { Call, Step } from "../../schemas/step.js";
import { type Child, element } from "../view/dom.js";
import { formatDuration, spendingOf } from "../view/format.js";
import { folded, textBlock } from "../view/panel.js";
import { listOf, readable, stringOf, valuesOf } from "../view/values.js";
import { contentText, planView } from "./messages.js";

/** What these calls spent. One that was answered from a recording spent nothing. */
export function usageOf(calls: Call[]): Partial<Usage> {
  const replies = calls.filter((call) => call.type === "model" && !call.replayed).map(({ reply }) => valuesOf(reply));
  const sum = (name: string) => {
    const known = replies.map((reply) => reply[name]).filter((amount) => typeof amount === "number");
    return known.length > 0 ? known.reduce((total, amount) => total + amount) : undefined;
  };
  return { input_tokens: sum("input_tokens"), output_tokens: sum("output_tokens"), cost: sum("cost") };
}

/** Each call with its request and reply, then the step's own inputs and outputs. */
export function stepDetail({ calls, inputs, outputs, error }: Step, isPlan = false): Child {
  const plan = isPlan && planView(calls[0]?.reply);
  if (plan) return [plan, folded("The call", calls.map(callView))];
  const hasValues = outputs !== undefined || Object.keys(inputs).length > 0;
  const values = element("dl", {}, entry("inputs", inputs), outputs && entry("outputs", outputs));
  return [
    error && element("dl", {}, entry(error.code, error.message, "failure")),
    calls.map(callView),
    calls.length > 0 ? hasValues && folded("Inputs and outputs", values) : values,
  ];
}

function callView(call: Call): HTMLElement {
  const reply = valuesOf(call.reply);
  const facts = [
    call.type === "model" && stringOf(reply.model),
    formatDuration(call.duration_ms),
    ...spendingOf(usageOf([call])),
    call.type === "model" && reply.finish_reason !== "stop" && stringOf(reply.finish_reason),
    call.unsafe && "unsafe",
    call.undelivered && "not delivered",
    call.replayed && "replayed",
  ];
  const messages = listOf(valuesOf(call.request).messages).map(valuesOf);
  return element(
    "div",
    { class: "call" },
    element(
      "p",
      {},
      element("strong", {}, `${call.type} call`),
      facts.map((fact) => !!fact && element("span", {}, fact)),
    ),
    element(
      "dl",
      {},
      call.type === "model"
        ? messages.map(({ role, content }) => entry(String(role), contentText(content)))
        : entry("request", call.request),
      call.reply !== undefined &&
        entry("reply", call.type === "model" ? contentText(reply.parts ?? reply.text) : call.reply, "reply"),
      call.error && entry(call.error.code, call.error.message, "failure"),
    ),
  );
}

function entry(term: string, value: unknown, style?: string): Child {
  return [element("dt", {}, term), element("dd", { class: style }, textBlock(readable(value)))];
}
