import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import axe from 'axe-core';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { URI } from 'vscode-uri';
import { ROOT } from './editor-tools';
import type { Files } from './scratch';
import { centreOf, UI_TIMEOUT, type Point } from './waiting';

export const VIEWPORT = { width: 1400, height: 900 };

/** What shows an editor's page: a VS Code window, or a bare page. File names are relative to its workspace. */
export abstract class Workbench {
  /** What the page and its webviews have thrown or logged as errors since the last reset. */
  readonly consoleErrors: string[] = [];

  /** Whether the page has a theme's colours, whose contrast can be judged. */
  protected abstract readonly isThemed: boolean;

  protected constructor(readonly page: Page) {
    page.setDefaultTimeout(UI_TIMEOUT);
    page.on('pageerror', (error) => this.consoleErrors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') this.consoleErrors.push(`${message.text()} ${message.location().url}`);
    });
  }

  abstract get workspace(): string;

  /** The content of the visible webview. */
  abstract get webview(): FrameLocator | Page;

  /** Opens a file in its default editor. */
  abstract open(name: string): Promise<void>;

  /** An open document's text, saved or not. */
  abstract text(name: string): Promise<string | undefined>;

  /** Runs a command by its id, and waits for it to end. */
  abstract command(id: string, ...args: unknown[]): Promise<void>;

  path(name: string): string {
    return path.join(this.workspace, name);
  }

  uri(name: string): string {
    return URI.file(this.path(name)).toString();
  }

  /** Writes files to disk. What is neither text nor bytes is written as indented JSON. */
  async write(files: Files): Promise<void> {
    for (const [name, content] of Object.entries(files)) {
      const isRaw = typeof content === 'string' || content instanceof Uint8Array;
      await mkdir(path.dirname(this.path(name)), { recursive: true });
      await writeFile(this.path(name), isRaw ? content : JSON.stringify(content, null, 2) + '\n');
    }
  }

  /** A file's text on disk. */
  read(name: string): Promise<string> {
    return readFile(this.path(name), 'utf8');
  }

  /** Drags with the mouse. A locator stands for its centre. */
  async drag(from: Locator | Point, to: Locator | Point): Promise<void> {
    const [start, end] = [await centreOf(from), await centreOf(to)];
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 8 });
    await this.page.mouse.up();
  }

  /** What axe finds wrong in the visible webview, or in one part of it: a line for each element. */
  async accessibilityViolations(selector = 'body'): Promise<string[]> {
    const body = this.webview.locator('body');
    if (!(await body.evaluate(() => 'axe' in window))) {
      await (await (await body.elementHandle())?.ownerFrame())?.evaluate(axe.source);
    }
    const options: axe.RunOptions = {
      runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'],
      rules: { 'color-contrast': { enabled: this.isThemed } },
      resultTypes: ['violations'],
      iframes: false,
    };
    return body.evaluate(
      async (_, asked) => {
        const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(asked.selector, asked.options);
        return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
      },
      { selector, options },
    );
  }

  /** Saves a picture of the window in .scratch/screenshots. */
  async screenshot(name: string): Promise<string> {
    const file = path.join(ROOT, '.scratch/screenshots', `${name.replace(/\W+/g, '-')}.png`);
    await this.page.screenshot({ path: file });
    return file;
  }
}
