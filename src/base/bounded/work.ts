import { jsonSize } from "./json-size.js";
import { keysOf } from "./wide-objects.js";

/**
 * Ends a computation that went past a bound. Whoever began it says what that means to the user, so this never leaves
 * the module that catches it. The reason completes "it ...".
 */
export class OutOfBounds {
  constructor(readonly reason: string) {}
}

/** Ends a computation that was to be brief, and is not. */
export class NotBrief {}

const briefSteps = 1_000_000;
let isBrief = false;

/** Runs a computation whose `Work` throws `NotBrief` long before it is out of bounds. */
export function briefly<Value>(computation: () => Value): Value {
  isBrief = true;
  try {
    return computation();
  } finally {
    isBrief = false;
  }
}

const freeSteps = 2_000_000;
const stepsForACharacterOfData = 6;
const mostSteps = 16_000_000;
const charactersInAStep = 8;
const stepsForAKey = 16;

/**
 * What one synchronous computation may still do. The allowance grows with its data, so that a runaway over a small
 * input is stopped at once while a pass over a large one is not.
 */
export class Work {
  readonly isBrief = isBrief;
  #spent = 0;
  #allowed = isBrief ? briefSteps : freeSteps;
  /** A pattern's cost cannot be known beforehand, so it is timed instead of counted. */
  patternMs = isBrief ? 20 : 100;

  /** `data` is asked for, and measured, only if the free steps run out. Without it the allowance is the largest. */
  constructor(private readonly data?: () => unknown) {}

  spend(steps: number): void {
    this.#spent += steps;
    if (this.#spent > this.#allowed) this.#extend();
  }

  /** Pays for one native pass over text. */
  scan(characters: number): void {
    this.spend(1 + Math.floor(characters / charactersInAStep));
  }

  keysOf(object: object): string[] {
    const keys = keysOf(object).slice();
    // A large object is a hash table, whose keys are sorted each time that they are listed.
    this.spend(2 + keys.length * (keys.length > 100 ? stepsForAKey : 2));
    return keys;
  }

  #extend(): void {
    if (this.isBrief) throw new NotBrief();
    const enough = mostSteps / stepsForACharacterOfData;
    const size = this.data ? jsonSize(this.data(), { characters: enough, depth: 256 }) : enough;
    this.#allowed = Math.min(mostSteps, freeSteps + size * stepsForACharacterOfData);
    if (this.#spent <= this.#allowed) return;
    throw new OutOfBounds(`takes more than the ${this.#allowed} steps of work allowed for data of this size`);
  }
}
