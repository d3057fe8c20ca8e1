/**
 * Ends a computation that went past a bound. Whoever began it says what that means to the user, so this never leaves
 * the module that catches it. The reason completes "it ...".
 */
export class OutOfBounds {
  constructor(readonly reason: string) {}
}

const mostSteps = 16_000_000;
const charactersInAStep = 8;
const stepsForAKey = 16;

/** What one synchronous computation over users' data may still do. A step is worth a few nanoseconds. */
export class Work {
  #steps = mostSteps;
  /** A pattern's cost cannot be known beforehand, so it is timed instead of counted. */
  patternMs = 100;

  spend(steps: number): void {
    this.#steps -= steps;
    if (this.#steps < 0) throw new OutOfBounds(`takes more than ${mostSteps.toLocaleString("en")} steps of work`);
  }

  /** Pays for one native pass over text. */
  scan(characters: number): void {
    this.spend(1 + Math.floor(characters / charactersInAStep));
  }

  keysOf(object: object): string[] {
    const keys = Object.keys(object);
    // A large object is a hash table, whose keys are sorted each time that they are listed.
    this.spend(2 + keys.length * (keys.length > 100 ? stepsForAKey : 2));
    return keys;
  }
}
