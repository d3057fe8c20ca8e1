import type { Run, Usage } from "../../schemas/run.js";

export function formatDuration(ms: number | undefined): string {
  if (ms === undefined) return "";
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
  return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

export function formatRunTime({ created_at, finished_at }: Pick<Run, "created_at" | "finished_at">): string {
  return finished_at === undefined ? "" : formatDuration(Date.parse(finished_at) - Date.parse(created_at));
}

/** Empty where no provider counted: missing usage is not zero. */
export function formatTokens({ input_tokens, output_tokens }: Partial<Usage>): string {
  if (input_tokens === undefined && output_tokens === undefined) return "";
  return `${input_tokens?.toLocaleString() ?? "?"} → ${output_tokens?.toLocaleString() ?? "?"}`;
}

/** Prices are configured with no currency, so none is shown. */
export function formatCost(cost: number | undefined): string {
  return cost?.toLocaleString(undefined, { maximumSignificantDigits: cost < 1 ? 3 : 6 }) ?? "";
}

/** What is known of what was spent, a fact at a time. */
export function spendingOf(usage: Partial<Usage>): string[] {
  return [
    usage.model_calls !== undefined && counted(usage.model_calls, "model call"),
    formatTokens(usage) !== "" && `${formatTokens(usage)} tokens`,
    usage.cost !== undefined && `cost ${formatCost(usage.cost)}`,
  ].filter((fact) => fact !== false);
}

export function formatTime(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** Run ids start with their time, so it is the end that tells them apart. */
export function shortId(id: string): string {
  return id.slice(-8);
}
