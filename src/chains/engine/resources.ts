import type { Case } from "../../../schemas/dataset.js";
import type { JsonSchema, Values } from "../../../schemas/json.js";
import type { Reference, Search } from "../../../schemas/knowledge.js";
import type { Limits } from "../../../schemas/limits.js";
import type { DocumentReader } from "../../connectors/documents/document-reader.js";
import type { Outbound } from "../../connectors/http/outbound.js";
import type { McpClients } from "../../connectors/mcp/mcp-clients.js";
import type { ModelCaller, Models } from "../../connectors/models/model.js";
import type { Sandbox } from "../../connectors/sandbox/sandbox.js";

export interface ExampleSearch {
  /** A data set's pinned version, or cases of the spec's own. */
  among: string | readonly Case[];
  /** The ids of cases that are never taken. */
  except?: ReadonlySet<string>;
  /** The inputs of the case under evaluation. A case with the same inputs is never taken. */
  evaluated?: Values;
  query: string;
  count: number;
  /** The step's inputs, by which a case is compared with the query. A case that has none of them is compared by all of its own. */
  inputs: ReadonlyMap<string, JsonSchema>;
  /** What a case's `expected` is read as. */
  outputs?: ReadonlyMap<string, JsonSchema>;
  main?: JsonSchema;
}

/** A case, with its text read as the step's types. Its score is 0 where it has nothing in common with the query. */
export type FoundExample = Pick<Case, "id" | "inputs" | "expected"> & { score: number };

/** The world outside a run. A kind reaches it only from inside an effect. */
export interface Resources {
  limits: Limits;
  models: Models;
  outbound: Outbound;
  sandbox: Sandbox;
  mcp: McpClients;
  documents: Pick<DocumentReader, "readText">;
  knowledge: {
    search(namespace: string, search: Search, signal: AbortSignal, caller?: ModelCaller): Promise<Reference[]>;
  };
  /** Gives the nearest first. */
  examples: {
    search(
      namespace: string,
      search: ExampleSearch,
      signal: AbortSignal,
      caller?: ModelCaller,
    ): Promise<FoundExample[]>;
  };
}
