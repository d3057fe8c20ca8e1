import type { Run } from "../../../schemas/run.js";
import type { Settings } from "../../../schemas/settings.js";
import type { Entry } from "../../chains/engine/entry.js";
import type { Exposition, Load } from "./exposition.js";
import { Labels } from "./labels.js";
import { Metric } from "./metric.js";
import { modelCallOf } from "./model-call.js";

export interface ChainLabels {
  namespace: string;
  chain: string;
}

const buckets = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600, Number.POSITIVE_INFINITY];

const counter = <const Names extends string[]>(name: string, help: string, labels: Names) =>
  new Metric(`chainyard_${name}_total`, help, labels);

const seconds = <const Names extends string[]>(name: string, help: string, labels: Names) =>
  new Metric(`chainyard_${name}_seconds`, help, labels, buckets);

/** What this process has counted since it started. */
export class Metrics {
  private readonly labels: Labels;
  private exposition: Promise<Exposition> | undefined;
  private readonly all = {
    runs: counter("runs", "Runs that ended or began to wait.", ["namespace", "chain", "status", "code"]),
    runTime: seconds("run_duration", "The active time of runs that ended.", ["namespace", "chain"]),
    firstToken: seconds("time_to_first_token", "From a streamed run's start to its first text.", [
      "namespace",
      "chain",
    ]),
    modelCalls: counter("model_calls", "Model calls.", ["namespace", "model", "outcome"]),
    modelTime: seconds("model_call_duration", "Model calls' time, with retries.", ["namespace", "model"]),
    tokens: counter("tokens", "Tokens that providers reported.", ["namespace", "chain", "model", "direction"]),
    cost: counter("cost", "Tokens at the configured prices.", ["namespace", "chain", "model"]),
    toolCalls: counter("tool_calls", "Calls other than to a model.", ["namespace", "type", "outcome"]),
    stepRetries: counter("step_retries", "Steps tried again.", ["namespace", "chain"]),
    transportRetries: counter("transport_retries", "Requests sent to a provider again.", ["model"]),
  };

  constructor(private readonly settings: Settings) {
    this.labels = new Labels(settings);
  }

  labelsOf(name: string, { chain }: Run): ChainLabels {
    const namespace = this.labels.namespace(name);
    return { namespace, chain: this.labels.chain(namespace, chain?.name) };
  }

  countRun({ namespace, chain }: ChainLabels, { status, error }: Run): void {
    this.all.runs.add([namespace, chain, status, error?.code ?? ""]);
  }

  timeRun({ namespace, chain }: ChainLabels, ms: number): void {
    this.all.runTime.add([namespace, chain], secondsIn(ms));
  }

  timeFirstToken({ namespace, chain }: ChainLabels, ms: number): void {
    this.all.firstToken.add([namespace, chain], secondsIn(ms));
  }

  countCall({ namespace, chain }: ChainLabels, entry: Entry): void {
    const { toolCalls, modelCalls, modelTime, tokens, cost } = this.all;
    const outcome = entry.error?.code ?? "ok";
    if (entry.type !== "model") {
      toolCalls.add([namespace, entry.type, outcome]);
      return;
    }
    const { asked, reply } = modelCallOf(entry, this.settings);
    const model = this.labels.model(namespace, reply?.model ?? asked, reply !== undefined);
    modelCalls.add([namespace, model, outcome]);
    modelTime.add([namespace, model], secondsIn(entry.duration_ms ?? 0));
    if (isAmount(reply?.input_tokens)) tokens.add([namespace, chain, model, "input"], reply.input_tokens);
    if (isAmount(reply?.output_tokens)) tokens.add([namespace, chain, model, "output"], reply.output_tokens);
    if (isAmount(reply?.cost)) cost.add([namespace, chain, model], reply.cost);
  }

  countStepRetry({ namespace, chain }: ChainLabels): void {
    this.all.stepRetries.add([namespace, chain]);
  }

  countTransportRetry(model: string): void {
    this.all.transportRetries.add([this.labels.configuredModel(model)]);
  }

  /** A service that nobody scrapes does without prom-client, and without the timers that watch the process. */
  async scrape(load: Load, namespace: string | undefined): Promise<string> {
    this.exposition ??= import("./exposition.js").then(({ Exposition }) => new Exposition(Object.values(this.all)));
    return (await this.exposition).write(load, namespace);
  }
}

/** A clock can be set back. */
const secondsIn = (ms: number) => Math.max(0, ms) / 1000;

/** A provider may report any number, and one that is negative or infinite would spoil a counter for good. */
const isAmount = (amount: number | undefined): amount is number => Number.isFinite(amount) && Number(amount) >= 0;
