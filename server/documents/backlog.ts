import { setImmediate, setTimeout } from 'node:timers/promises';

/** How long after the user's last edit or request the backlog stays still. */
const PAUSE_MS = 100;

/** Does one piece of work, or says that it has none. */
export type Chore = () => Promise<unknown> | boolean;

/** The work that nobody is typing for. It is done in small pieces, one at a time, and gives way to the user. */
export class Backlog {
  private isRunning = false;
  private underWay = 0;
  private lastActive = -Infinity;

  /** A chore is asked only when those before it have nothing to do. */
  constructor(
    private readonly chores: readonly Chore[],
    private readonly onError: (error: unknown) => void,
  ) {}

  wake(): void {
    if (!this.isRunning) this.run().catch(this.onError);
  }

  /** Holds the backlog during the work, and for a moment after it. */
  async givingWayTo<T>(work: Promise<T>): Promise<T> {
    this.underWay++;
    try {
      return await work;
    } finally {
      this.underWay--;
      this.pause();
    }
  }

  pause(): void {
    this.lastActive = performance.now();
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    try {
      do {
        await setImmediate();
        while (this.underWay > 0 || performance.now() < this.lastActive + PAUSE_MS) await setTimeout(PAUSE_MS / 4);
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
