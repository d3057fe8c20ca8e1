import type { Run } from "../../../schemas/run.js";
import type { Settings } from "../../../schemas/settings.js";
import type { Entry } from "../../chains/engine/entry.js";
import { Labels } from "./labels.js";
import { modelCallOf } from "./model-call.js";
import { Counter, Durations, type Family, gauge } from "./series.js";

export type ChainLabels = [namespace: string, chain: string];

/** How busy the service is now. The queue's depth is unknown while the store cannot be read. */
export interface Load {
  live: number;
  queued: number | undefined;
}

/** What this process has counted since it started. */
export class Metrics {
  private readonly labels: Labels;
  private readonly all = {
    runs: new Counter("chainyard_runs_total", "Runs that ended or began to wait.", [
      "namespace",
      "chain",
      "status",
      "code",
    ]),
    runTime: new Durations("chainyard_run_duration_seconds", "The active time of runs that ended.", [
      "namespace",
      "chain",
    ]),
    firstToken: new Durations(
      "chainyard_time_to_first_token_seconds",
      "From a streamed run's start to its first text.",
      ["namespace", "chain"],
    ),
    modelCalls: new Counter("chainyard_model_calls_total", "Model calls.", ["namespace", "model", "outcome"]),
    modelTime: new Durations("chainyard_model_call_duration_seconds", "Model calls' time, with retries.", [
      "namespace",
      "model",
    ]),
    tokens: new Counter("chainyard_tokens_total", "Tokens that providers reported.", [
      "namespace",
      "chain",
      "model",
      "direction",
    ]),
    cost: new Counter("chainyard_cost_total", "Tokens at the configured prices.", ["namespace", "chain", "model"]),
    toolCalls: new Counter("chainyard_tool_calls_total", "Calls other than to a model.", [
      "namespace",
      "type",
      "outcome",
    ]),
    stepRetries: new Counter("chainyard_step_retries_total", "Steps tried again.", ["namespace", "chain"]),
    transportRetries: new Counter("chainyard_transport_retries_total", "Requests sent to a provider again.", ["model"]),
  };

  constructor(private readonly settings: Settings) {
    this.labels = new Labels(settings);
  }

  labelsOf(namespace: string, { chain }: Run): ChainLabels {
    const label = this.labels.namespace(namespace);
    return [label, this.labels.chain(label, chain?.name)];
  }

  countRun([namespace, chain]: ChainLabels, { status, error }: Run): void {
    this.all.runs.add([namespace, chain, status, error?.code ?? ""], 1);
  }

  timeRun(labels: ChainLabels, ms: number): void {
    this.all.runTime.observe(labels, ms);
  }

  timeFirstToken(labels: ChainLabels, ms: number): void {
    this.all.firstToken.observe(labels, ms);
  }

  countCall([namespace, chain]: ChainLabels, entry: Entry): void {
    const { toolCalls, modelCalls, modelTime, tokens, cost } = this.all;
    const outcome = entry.error?.code ?? "ok";
    if (entry.type !== "model") {
      toolCalls.add([namespace, entry.type, outcome], 1);
      return;
    }
    const { asked, reply } = modelCallOf(entry, this.settings);
    const model = this.labels.model(namespace, reply?.model ?? asked, reply !== undefined);
    modelCalls.add([namespace, model, outcome], 1);
    modelTime.observe([namespace, model], entry.duration_ms ?? 0);
    tokens.add([namespace, chain, model, "input"], reply?.input_tokens);
    tokens.add([namespace, chain, model, "output"], reply?.output_tokens);
    cost.add([namespace, chain, model], reply?.cost);
  }

  countStepRetry(labels: ChainLabels): void {
    this.all.stepRetries.add(labels, 1);
  }

  countTransportRetry(model: string): void {
    this.all.transportRetries.add([this.labels.configuredModel(model)], 1);
  }

  /** Given a namespace, it leaves out the series of all others. */
  families({ live, queued }: Load, namespace: string | undefined): Family[] {
    return [
      ...Object.values(this.all).map((metric) => metric.family(namespace)),
      gauge("chainyard_live_runs", "Runs that this process is executing.", live),
      gauge("chainyard_queued_runs", "Runs that wait for a worker, in the whole store.", queued),
    ];
  }
}
