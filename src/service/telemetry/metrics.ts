import type { Run } from "../../../schemas/run.js";
import type { Settings } from "../../../schemas/settings.js";
import type { Entry } from "../../chains/engine/entry.js";
import { type Instruments, type Load, openInstruments } from "./instruments.js";
import { Labels } from "./labels.js";
import { modelCallOf } from "./model-call.js";

export interface ChainLabels {
  namespace: string;
  chain: string;
}

/** What this process has counted since it started. */
export class Metrics {
  private readonly labels: Labels;
  private instruments?: Instruments;

  constructor(private readonly settings: Settings) {
    this.labels = new Labels(settings);
  }

  private get all(): Instruments {
    this.instruments ??= openInstruments();
    return this.instruments;
  }

  labelsOf(name: string, { chain }: Run): ChainLabels {
    const namespace = this.labels.namespace(name);
    return { namespace, chain: this.labels.chain(namespace, chain?.name) };
  }

  countRun({ namespace, chain }: ChainLabels, { status, error }: Run): void {
    this.all.runs.inc({ namespace, chain, status, code: error?.code ?? "" });
  }

  timeRun(labels: ChainLabels, ms: number): void {
    this.all.runTime.observe(labels, secondsIn(ms));
  }

  timeFirstToken(labels: ChainLabels, ms: number): void {
    this.all.firstToken.observe(labels, secondsIn(ms));
  }

  countCall({ namespace, chain }: ChainLabels, entry: Entry): void {
    const { toolCalls, modelCalls, modelTime, tokens, cost } = this.all;
    const outcome = entry.error?.code ?? "ok";
    if (entry.type !== "model") {
      toolCalls.inc({ namespace, type: entry.type, outcome });
      return;
    }
    const { asked, reply } = modelCallOf(entry, this.settings);
    const model = this.labels.model(namespace, reply?.model ?? asked, reply !== undefined);
    modelCalls.inc({ namespace, model, outcome });
    modelTime.observe({ namespace, model }, secondsIn(entry.duration_ms ?? 0));
    if (isAmount(reply?.input_tokens)) tokens.inc({ namespace, chain, model, direction: "input" }, reply.input_tokens);
    if (isAmount(reply?.output_tokens))
      tokens.inc({ namespace, chain, model, direction: "output" }, reply.output_tokens);
    if (isAmount(reply?.cost)) cost.inc({ namespace, chain, model }, reply.cost);
  }

  countStepRetry(labels: ChainLabels): void {
    this.all.stepRetries.inc(labels);
  }

  countTransportRetry(model: string): void {
    this.all.transportRetries.inc({ model: this.labels.configuredModel(model) });
  }

  scrape(load: Load, namespace: string | undefined): Promise<string> {
    return this.all.scrape(load, namespace);
  }
}

/** A clock can be set back. */
const secondsIn = (ms: number) => Math.max(0, ms) / 1000;

/** A provider may report any number, and a counter throws at one that is negative or infinite. */
const isAmount = (amount: number | undefined): amount is number => Number.isFinite(amount) && Number(amount) >= 0;
