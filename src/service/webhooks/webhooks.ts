import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { fromJson } from "../../../schemas/json-text.js";
import type { Run } from "../../../schemas/run.js";
import type { Webhook } from "../../../schemas/run-request.js";
import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError, messageOf } from "../../base/errors.js";
import type { Outbound } from "../../connectors/http/outbound.js";
import { FairQueue } from "../store/fair-queue.js";
import type { WebhookRow, WebhookStore } from "../store/webhooks.js";
import { checkWebhook } from "./check-webhook.js";
import { newSecret, signatureHeaders } from "./signature.js";

const mostAtOnce = 64;
/** How long the deliveries that are under way may take at a shutdown. */
const lastCallMs = 1000;
const longestPauseMs = 12 * 60 * 60 * 1000;
const gone = 410;

/** Delivers the outbox, at least once. Any replica may deliver any row. */
export class Webhooks {
  private readonly queue: FairQueue;
  private readonly shutdown = new AbortController();

  constructor(
    private readonly outbox: WebhookStore,
    private readonly outbound: Outbound,
    private readonly settings: Settings,
    private readonly log: Logger,
    /** Is told of each run that a receiver has taken. */
    private readonly delivered: (run: Run) => Promise<void>,
  ) {
    this.queue = new FairQueue(outbox.backlog, mostAtOnce, log);
    setMaxListeners(0, this.shutdown.signal);
  }

  /** Refuses a webhook that could never be delivered. */
  check(webhook: Webhook, namespace: string): void {
    checkWebhook(webhook, namespace, this.settings);
  }

  /** The operator's secret signs for every namespace, so no namespace's key may read it. */
  async secretOf(namespace: string): Promise<string> {
    if (this.settings.webhook_secret === undefined) return this.outbox.secret(namespace, newSecret);
    throw new ChainyardError("conflict", "Webhooks are signed with CHAINYARD_WEBHOOK_SECRET. Ask the operator for it.");
  }

  start(): void {
    this.queue.start((id) => this.take(id));
  }

  /** Sends whatever is due. Call it after adding to the outbox, and now and then for retries. */
  wake(): void {
    this.queue.wake();
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => this.shutdown.abort(), lastCallMs);
    await this.queue.finish();
    clearTimeout(timer);
  }

  /** Taking a row moves it past the end of its try, so one whose replica dies comes due again by itself. */
  private async take(id: string): Promise<void> {
    const { webhook_ms, webhook_retry_ms } = this.settings.limits;
    const row = await this.outbox.ifDue(id);
    if (!row) return;
    const tries = row.tries + 1;
    if (await this.outbox.reschedule(row, tries, Date.now() + webhook_ms + webhook_retry_ms))
      await this.deliver({ ...row, tries });
  }

  private async deliver(row: WebhookRow): Promise<void> {
    const { webhook_tries, webhook_retry_ms } = this.settings.limits;
    const { id, run_id, tries } = row;
    const outcome = await this.send(row).catch(messageOf);
    if (typeof outcome === "number" && outcome < 300) {
      await this.outbox.remove(id);
      return run_id === null ? undefined : this.delivered(fromJson(row.body));
    }
    // A try that the shutdown cut short is not held against the receiver.
    if (this.shutdown.signal.aborted) return void (await this.outbox.reschedule(row, tries - 1, Date.now()));
    if (outcome === gone || tries >= webhook_tries) {
      this.log.warn({ run_id, tries, outcome }, "A webhook was given up");
      return this.outbox.remove(id);
    }
    this.log.info({ run_id, tries, outcome }, "A webhook failed, and will be sent again");
    const pauseMs = Math.min(webhook_retry_ms * 2 ** (tries - 1), longestPauseMs) * (1 + Math.random() / 10);
    await this.outbox.reschedule(row, tries, Date.now() + pauseMs);
  }

  /** Gives the receiver's status. The settings may have changed since the run began, so it is checked again. */
  private async send({ id, namespace, url, credential: name, body }: WebhookRow): Promise<number> {
    const { settings, shutdown } = this;
    const webhook = { url, credential: name ?? undefined };
    const credential = checkWebhook(webhook, namespace, settings);
    const secret = credential?.webhook_secret ?? settings.webhook_secret ?? (await this.secretOf(namespace));
    const headers = { "content-type": "application/json", ...signatureHeaders(secret, id, body) };

    shutdown.signal.throwIfAborted();
    const controller = new AbortController();
    const giveUp = () => controller.abort(new Error("No answer came within limits.webhook_ms."));
    const timer = setTimeout(giveUp, settings.limits.webhook_ms);
    shutdown.signal.addEventListener("abort", giveUp);
    try {
      const options = { signal: controller.signal, followRedirects: false };
      return (await this.outbound.send({ ...webhook, method: "POST", headers, body }, options)).status;
    } finally {
      clearTimeout(timer);
      shutdown.signal.removeEventListener("abort", giveUp);
    }
  }
}
