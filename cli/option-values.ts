import { InvalidArgumentError } from "commander";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

export function numberFrom(least: number, most = Number.POSITIVE_INFINITY): (text: string) => number {
  return (text) => {
    if (text.trim() !== "" && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `It must be a number ${Number.isFinite(most) ? `from ${least} to ${most}` : `of at least ${least}`}.`,
    );
  };
}
