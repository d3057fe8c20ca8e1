import type { Run } from "../../../schemas/run.js";
import type { Executing } from "./executor.js";

/** A run that has been accepted. It is executing here, unless it is queued or was started by an earlier request. */
export interface Started {
  namespace: string;
  run: Run;
  executing?: Executing;
  /** The first execution that its caller is to hear from, where earlier ones belong to earlier turns. */
  firstEpoch?: number;
  /** This request has answered its question, and so has it go on. */
  isReply?: boolean;
}
