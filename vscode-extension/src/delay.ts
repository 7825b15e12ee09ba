/** Does a job once, a moment after it was first asked for, however often it is asked meanwhile. */
export class Delay {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly milliseconds: number,
    private readonly job: () => unknown,
  ) {}

  request(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.job();
    }, this.milliseconds);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }
}
