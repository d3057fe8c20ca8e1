import type { Logger } from "pino";

const barWidth = 30;

/** A bar on a terminal, and elsewhere a log line for each tenth. */
export function showProgress(verb: string, subject: string, log: Logger): (percent: number) => void {
  const step = process.stderr.isTTY ? 1 : 10;
  let shown = 0;
  return (exactPercent) => {
    const percent = Math.floor(exactPercent / step) * step;
    if (percent === shown) return;
    shown = percent;
    if (process.stderr.isTTY) {
      const bar = "█".repeat((percent * barWidth) / 100).padEnd(barWidth, "░");
      // A line that wraps cannot be drawn over.
      const line = `${bar} ${percent}% of ${subject}`.slice(0, (process.stderr.columns || 80) - 1);
      process.stderr.write(`\r${line}${percent === 100 ? "\n" : ""}`);
    } else log.info(`${verb} ${percent}% of ${subject}.`);
  };
}
