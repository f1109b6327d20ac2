/** Takes the manual's pictures of a window, and the frames of its animation. */
import { rmSync } from 'node:fs';
import type { Locator, Page } from 'playwright-core';
import { pythonWith } from '../../scripts/python-tools';
import { run } from './editor-tools';
import { centreOf, type Point } from './waiting';

const FRAMES = '.scratch/frames';

// Only a VS Code in a browser has these.
const HIDE_BROWSER_PARTS =
  '[id="status.workbench.keyboardLayout"], [id="status.forwardedPorts"] { display: none !important }';

// A screenshot's style reaches the body of every frame.
const WINDOW = 'body:has(.monaco-workbench)';

/** A screenshot has no pointer, so each frame draws one, and its caption. */
const overlay = (caption: string, { x, y }: Point): string => `
  ${WINDOW}::before, ${WINDOW}::after { position: fixed; z-index: 99999; pointer-events: none }
  ${WINDOW}::before { content: ''; left: ${x - 14}px; top: ${y - 14}px; width: 24px; height: 24px; border-radius: 50%;
    border: 2px solid #ffd866; background: #ffd86644 }
  ${WINDOW}::after { content: ${JSON.stringify(caption)}; left: 50%; top: 0; translate: -50%; padding: 0 24px;
    border-radius: 0 0 8px 8px; background: #ffd866; color: #181818; font: 600 24px/44px sans-serif; white-space: nowrap }`;

export class Camera {
  /** While there is none, no frame is taken. */
  caption: string | undefined;
  private frames = 0;

  constructor(private readonly page: Page) {
    rmSync(FRAMES, { recursive: true, force: true });
  }

  async picture(name: string): Promise<void> {
    await this.page.mouse.move(600, 15);
    await this.page.screenshot({ path: `docs/images/${name}.png`, style: HIDE_BROWSER_PARTS });
  }

  /** Shows the window as it is for that long, with the pointer on `target` or else out of sight. */
  async frame(milliseconds: number, target?: Locator | Point): Promise<void> {
    if (this.caption === undefined) return;
    const pointer = target ? await centreOf(target) : { x: -99, y: -99 };
    const path = `${FRAMES}/${String(this.frames++).padStart(3, '0')}-${milliseconds}.png`;
    await this.page.screenshot({ path, style: HIDE_BROWSER_PARTS + overlay(this.caption, pointer) });
  }

  async saveAnimation(name: string): Promise<void> {
    await run(await pythonWith(['pillow==13.0.0']), ['scripts/make-gif.py', FRAMES, `docs/images/${name}.gif`]);
  }
}
