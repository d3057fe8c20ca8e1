import type { Child } from "../view/dom.js";

/** One showing of a page. */
export interface Visit {
  query: URLSearchParams;
  /** Aborts when the person leaves it. */
  signal: AbortSignal;
}

export interface ConsolePage {
  title: string;
  view: Child;
}
