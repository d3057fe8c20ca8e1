/** Lets a limited number of calls through at once, in the order they came. */
export class Gate {
  private waiting: (() => void)[] | undefined;

  constructor(private free: number) {}

  /** Gives nothing to wait for where there is room, which is nearly always. */
  enter(): Promise<void> | undefined {
    if (this.free > 0) {
      this.free -= 1;
      return undefined;
    }
    return new Promise((admit) => {
      this.waiting ??= [];
      this.waiting.push(admit);
    });
  }

  leave(): void {
    const admit = this.waiting?.shift();
    if (admit) admit();
    else this.free += 1;
  }
}
