import type { ClientToolCall } from "../../../schemas/run.js";
import { digestOfValue } from "../../base/digest.js";
import type { Message } from "../../connectors/models/message.js";
import type { ModelRequest, Tool } from "../../connectors/models/model.js";

// A caller may offer tools that it runs itself. A call of one ends the run, and the caller's next request starts a run
// that replays this one up to that call and goes on with its result. So nothing is forgotten, and nothing is done twice.

/** What one of the caller's requests brought. It is stored with the run, so its fields are a stored format. */
export interface ClientRequest {
  tools: Tool[];
  choice?: ModelRequest["tool_choice"];
  oneAtATime?: boolean;
  system?: string;
  /** The results of the calls that the request before it got, by key, and what the user said after them. */
  results?: Record<string, string>;
  said?: string;
}

/** One turn of a caller that has tools. */
export interface ClientTurn {
  requests: ClientRequest[];
  /** The calls and results that came before the first of these requests, as the caller reports them. */
  reported?: Message[];
}

interface Call {
  name: string;
  arguments: string;
}

/** Where one execution stands in the caller's requests, and the calls that it has for the caller. */
export class ClientTools {
  private reached = 0;
  private readonly unanswered = new Map<string, Call>();

  constructor(private readonly turn: ClientTurn) {}

  get request(): ClientRequest {
    return this.turn.requests[this.reached] ?? { tools: [] };
  }

  get reported(): Message[] {
    return this.turn.reported ?? [];
  }

  /** Whether it is still going over what earlier requests have been told. */
  get isBehind(): boolean {
    return this.reached < this.turn.requests.length - 1;
  }

  /** The caller's result for the call at this place in the run. With none, the call is kept to be handed over. */
  resultOf(place: string, call: Call): string | undefined {
    const key = digestOfValue([place, call]).slice(0, 12);
    const index = this.turn.requests.findIndex(({ results }) => results?.[key] !== undefined);
    if (index === -1) this.unanswered.set(key, call);
    this.reached = Math.max(this.reached, index);
    return this.turn.requests[index]?.results?.[key];
  }

  get hasCalls(): boolean {
    return this.unanswered.size > 0;
  }

  handOver(runId: string, afterEffects: boolean): ClientToolCall[] {
    return Array.from(this.unanswered, ([key, call]) => ({ id: callIdOf({ runId, afterEffects, key }), ...call }));
  }
}

/** What the id of a call says. */
export interface CallId {
  runId: string;
  /** An unsafe call came before it, so the turn must not be started afresh. */
  afterEffects: boolean;
  key: string;
}

/** It has 40 characters, which is the most that OpenAI takes, should the caller move the conversation there. */
function callIdOf({ runId, afterEffects, key }: CallId): string {
  const run = Buffer.from(runId.replaceAll("-", ""), "hex").toString("base64url");
  return `call_${run}${afterEffects ? "-" : "_"}${key}`;
}

/** Nothing for an id that some other model gave. */
export function readCallId(id: string): CallId | undefined {
  const [, run, mark, key] = /^call_([\w-]{22})([_-])([0-9a-f]{12})$/.exec(id) ?? [];
  if (run === undefined || key === undefined) return undefined;
  const digits = Buffer.from(run, "base64url").toString("hex");
  return { runId: digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"), afterEffects: mark === "-", key };
}
