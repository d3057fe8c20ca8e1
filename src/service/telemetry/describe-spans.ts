import { type Attributes, SpanKind } from "@opentelemetry/api";
import { isObject, type Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import type { Run } from "../../../schemas/run.js";
import type { Settings } from "../../../schemas/settings.js";
import type { CallEntry, Entry } from "../../chains/engine/entry.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import { textOf } from "../../connectors/models/message.js";
import { modelCallOf } from "./model-call.js";
import type { Subject } from "./subject.js";

// Names and attributes follow OpenTelemetry's conventions for generative AI and for HTTP clients.

export interface SpanDescription {
  name: string;
  kind?: SpanKind;
  attributes: Attributes;
}

export function describeRun({ namespace, run, request }: Subject): SpanDescription {
  return operation("invoke_workflow", run.chain?.name, SpanKind.INTERNAL, {
    "gen_ai.workflow.name": run.chain?.name,
    "gen_ai.conversation.id": run.conversation_id,
    "chainyard.namespace": namespace,
    "chainyard.chain.version": run.chain?.version,
    "chainyard.run.id": run.id,
    "chainyard.request.id": request.origin?.request_id,
  });
}

export function describeStep({ type, path }: StepRecord): SpanDescription {
  const attributes = { "chainyard.step.type": type, "chainyard.step.path": path };
  if (type === "orchestrator") return operation("invoke_agent", undefined, SpanKind.INTERNAL, attributes);
  return { name: `step ${type}`, attributes };
}

export function describeCall(entry: Entry, run: Run, settings: Settings): SpanDescription {
  if (entry.type === "model") return describeModelCall(entry, run, settings);
  const request: Values = isObject(entry.request) ? entry.request : {};
  if (entry.type === "http") {
    // The rest of the URL may hold a user's text.
    const attributes = { "http.request.method": String(request.method), ...serverOf(String(request.url)) };
    return { name: String(request.method), kind: SpanKind.CLIENT, attributes };
  }
  if (entry.type === "search" || entry.type === "examples") {
    const source = String(request.knowledge ?? request.dataset ?? "examples");
    const attributes = { "gen_ai.data_source.id": source, "gen_ai.retrieval.top_k": Number(request.top_k) };
    return operation("retrieval", source, SpanKind.CLIENT, attributes);
  }
  const tool = String(request.tool ?? request.command ?? entry.type);
  return operation("execute_tool", tool, SpanKind.INTERNAL, {
    "gen_ai.tool.name": tool,
    "chainyard.call.type": entry.type,
  });
}

/** What is known only once a call has ended. */
export function describeReply(
  entry: Entry,
  run: Run,
  firstTextAt: number | undefined,
  settings: Settings,
): { attributes: Attributes; errorType?: string } {
  if (entry.type === "http" && isObject(entry.reply)) {
    const status = Number(entry.reply.status);
    return { attributes: { "http.response.status_code": status }, errorType: status >= 400 ? `${status}` : undefined };
  }
  const reply = entry.type === "model" ? modelCallOf(entry, settings).reply : undefined;
  if (!reply) return { attributes: {} };
  const firstTextMs = (firstTextAt ?? 0) - entry.started_at;
  const said = [{ ...messageOf("assistant", reply.text), finish_reason: reply.finish_reason }];
  return {
    attributes: {
      "gen_ai.response.model": settings.models[reply.model]?.id ?? reply.model,
      "gen_ai.response.finish_reasons": [reply.finish_reason],
      "gen_ai.usage.input_tokens": reply.input_tokens,
      "gen_ai.usage.output_tokens": reply.output_tokens,
      "chainyard.cost": reply.cost,
      ...(firstTextMs >= 0 && {
        "gen_ai.request.stream": true,
        "gen_ai.response.time_to_first_chunk": firstTextMs / 1000,
      }),
      ...(capturesContent(run, settings) && { "gen_ai.output.messages": toJson(said) }),
    },
  };
}

function describeModelCall(entry: CallEntry<"model">, run: Run, settings: Settings): SpanDescription {
  const { request, asked } = modelCallOf(entry, settings);
  const { id = asked, provider = "default" } = settings.models[asked] ?? {};
  const url = settings.providers[provider]?.base_url;
  const unnamed = url === undefined ? "local" : "openai";
  return operation("chat", id, SpanKind.CLIENT, {
    "gen_ai.provider.name": provider === "default" ? unnamed : provider,
    "gen_ai.conversation.id": run.conversation_id,
    "gen_ai.request.model": id,
    "gen_ai.request.temperature": request.temperature,
    "gen_ai.request.top_p": request.top_p,
    "gen_ai.request.max_tokens": request.max_tokens,
    "gen_ai.request.seed": request.seed,
    "gen_ai.output.type": request.schema && "json",
    ...serverOf(url),
    ...(capturesContent(run, settings) && {
      "gen_ai.input.messages": toJson(request.messages.map((message) => messageOf(message.role, textOf(message)))),
    }),
  });
}

function capturesContent({ store }: Run, { tracing }: Settings): boolean {
  return tracing?.capture_content === true && store !== false;
}

function operation(verb: string, object: string | undefined, kind: SpanKind, more: Attributes): SpanDescription {
  return { name: object ? `${verb} ${object}` : verb, kind, attributes: { "gen_ai.operation.name": verb, ...more } };
}

function messageOf(role: string, content: string) {
  return { role, parts: [{ type: "text", content }] };
}

function serverOf(url: string | undefined): Attributes {
  if (url === undefined || !URL.canParse(url)) return {};
  const { hostname, port, protocol } = new URL(url);
  return { "server.address": hostname, "server.port": Number(port || (protocol === "https:" ? 443 : 80)) };
}
