import type { Values } from "./json.js";
import type { MaxCost } from "./key.js";
import type { Scope } from "./settings.js";

/** The `max_cost` of the key with this id. */
export interface CostLimit extends MaxCost {
  id: string;
}

/** What a key, or the lack of one, allows. A stored key's are kept as JSON, so these fields are a stored format. */
export interface Rights {
  /** What its runs are tied to. A key of the settings has its name for one. */
  id?: string;
  name?: string;
  /** It was made at run time. */
  isStored?: boolean;
  /** The only namespace that it may use; without one, any. */
  namespace?: string;
  scopes: readonly Scope[];
  requestsPerMinute?: number;
  expiresAt?: number;
  chains?: readonly string[];
  user?: string;
  vars?: Values;
  /** Its own limit first, and then its makers', which its runs count against as well. */
  costLimits?: readonly CostLimit[];
  store?: false;
}
