import type { ChainyardError } from "../../base/errors.js";

/** Brings an execution to an end without cutting a call short: each lane stops before its next one. */
export class WindDown {
  /** Why the execution is incomplete, once a call has been withheld. */
  stoppedBy: ChainyardError | undefined;
  private reason: ChainyardError | undefined;
  private stopsAt: "unsafe" | "any" | undefined;

  begin(reason: ChainyardError, stopsAt: "unsafe" | "any"): void {
    this.reason = reason;
    this.stopsAt = stopsAt;
  }

  /** Once one call has been withheld the run cannot finish here, and all others are withheld too. */
  withholds(isUnsafe: boolean): boolean {
    if (isUnsafe || this.stopsAt === "any") this.stoppedBy = this.reason;
    return this.stoppedBy !== undefined;
  }
}
