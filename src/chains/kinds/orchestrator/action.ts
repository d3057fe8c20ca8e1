import type { Values } from "../../../../schemas/json.js";
import type { Stored } from "./notebook.js";
import type { Tool } from "./tools.js";

/** A result that an action of the same plan has yet to give, or a field of it. */
export interface Promised {
  action: Action;
  path: string[];
}

/** What an input such as `$a.total` stands for. */
export type Source = Stored | Promised;

export interface Action {
  id: string;
  tool: Tool;
  /** The inputs that the tool offers, as the planner wrote them. */
  written: Values;
  sources: Map<string, Source>;
  /** The actions that must succeed before it starts. */
  after: Set<Action>;
}

/** A plan that has passed its check. */
export interface Plan {
  actions: Action[];
  done: boolean;
  /** The action whose result is the answer. It runs last, and alone. */
  direct: Action | undefined;
}
