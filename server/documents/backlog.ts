import { setImmediate, setTimeout } from 'node:timers/promises';

/** The least time for which the backlog stays still after the user's last edit or request. */
const PAUSE_MS = 100;

/** Does one piece of work, or says that it has none. */
export type Chore = () => Promise<unknown> | boolean;

/** The work that nobody is typing for. It is done in small pieces, one at a time, and gives way to the user. */
export class Backlog {
  private isRunning = false;
  private underWay = 0;
  private pausedUntil = 0;

  /** A chore is asked only when those before it have nothing to do. */
  constructor(
    private readonly chores: readonly Chore[],
    private readonly onError: (error: unknown) => void,
  ) {}

  wake(): void {
    if (!this.isRunning) this.run().catch(this.onError);
  }

  /** Holds the backlog during the work, and as long again: a slow document is slow to index too. */
  async givingWayTo<T>(work: Promise<T>): Promise<T> {
    const started = performance.now();
    this.underWay++;
    try {
      return await work;
    } finally {
      this.underWay--;
      this.pause(performance.now() - started);
    }
  }

  pause(ms = 0): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + Math.max(ms, PAUSE_MS));
  }

  /** Resolves when work of the backlog may go on. A long chore asks between its parts. */
  async turn(): Promise<void> {
    while (this.underWay > 0 || performance.now() < this.pausedUntil) await setTimeout(PAUSE_MS / 4);
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    try {
      do {
        await setImmediate();
        await this.turn();
      } while (await this.doOne());
    } finally {
      this.isRunning = false;
    }
  }

  private async doOne(): Promise<boolean> {
    for (const chore of this.chores) {
      const result = chore();
      if (result === false) continue;
      await result;
      return true;
    }
    return false;
  }
}
