import type { ClientRequest, ClientTurn } from "../../chains/engine/client-tools.js";
import type { Message } from "../../connectors/models/message.js";
import type { Statement } from "../store/database.js";
import type { RunOrder } from "./order.js";

/** An order with what chat clients add to it. */
export interface ChatOrder extends RunOrder {
  /** The tools that the caller runs itself: as its request offers them, and as a run that takes them has them. */
  offer?: ToolOffer;
  client?: ClientTurn;
  named?: NamedMessage;
  showsActions?: boolean;
  /** Stops the turns that it replaces, once it is admitted, and gives what removes them in the commit that stores it. */
  takeBack?(): Promise<Statement[]>;
}

/** A request that offers tools, or brings their results. */
export interface ToolOffer {
  /** Refuses a request that must end in a tool call, for a chain that makes none. */
  decline(): void;
  /** Reads it for a chain that takes the caller's tools. Any other chain ignores them, however they are written. */
  read(): OfferedTurn;
}

export interface OfferedTurn {
  request: ClientRequest;
  /** The messages as an order's fields, with tool calls as such. */
  asked: Pick<RunOrder, "message" | "files" | "history">;
  /** The calls and results since the user's last message. */
  reported: Message[];
  /** Where the assistant's last message called tools: their results by id, and what the user has said since. */
  answers?: { callIds: string[]; results: Map<string, string>; said?: string; hasFiles: boolean };
}

/** A chat message that its sender has named, and so can send again, edit, or have answered anew. */
export interface NamedMessage {
  id: string;
  /** Of all that it says. */
  digest: string;
  regenerate: boolean;
}
