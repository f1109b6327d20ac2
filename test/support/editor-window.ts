import { readdir, readFile, rm } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { expect, vi } from 'vitest';
import type * as VsCode from 'vscode';
import { sharedBrowser, startCodeServer, type CodeServer, type CodeServerOptions } from './editor-server';
import { eventually, UI_TIMEOUT } from './waiting';
import { VIEWPORT, Workbench } from './workbench';

const THEMES = {
  dark: ['Dark Modern', 'vs-dark'],
  light: ['Light Modern', 'vs'],
  'high-contrast': ['Default High Contrast', 'hc-black'],
  'high-contrast-light': ['Default High Contrast Light', 'hc-light'],
} as const;

export type Theme = keyof typeof THEMES;

interface WindowOptions extends CodeServerOptions {
  deviceScaleFactor?: number;
}

/** A VS Code window on a workspace of its own. */
export class EditorWindow extends Workbench {
  protected readonly isThemed = true;
  private readonly changedSettings = new Map<string, unknown>();

  private constructor(
    page: Page,
    readonly server: CodeServer,
  ) {
    super(page);
  }

  static async launch({ deviceScaleFactor, ...options }: WindowOptions = {}): Promise<EditorWindow> {
    const [server, browser] = await Promise.all([startCodeServer(options), sharedBrowser()]);
    const permissions = ['clipboard-read', 'clipboard-write'];
    const editor = new EditorWindow(
      await browser.newPage({ viewport: VIEWPORT, deviceScaleFactor, permissions }),
      server,
    );
    const query = new URLSearchParams({ folder: server.workspace });
    await editor.page.goto(`http://${server.host}/?${query}`, { timeout: 120_000 });
    // A job opened before the extension is active would land in the text editor.
    await editor.statusBar.getByText('Spark:').waitFor({ timeout: 120_000 });
    await vi.waitFor(() => editor.evaluate(() => true), { timeout: UI_TIMEOUT });
    return editor;
  }

  get workspace(): string {
    return this.server.workspace;
  }

  get webview(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  /** The extension's own `consoleErrors`. VS Code logs others at any time, as about an earlier test's files. */
  get ownErrors(): string[] {
    return this.consoleErrors.filter((error) => /jobgraph\.jobgraph|Content Security Policy/.test(error));
  }

  get statusBar(): Locator {
    return this.page.locator('.statusbar');
  }

  text(name: string): Promise<string | undefined> {
    return this.evaluate(
      (vscode, file) => vscode.workspace.textDocuments.find(({ uri }) => uri.fsPath === file)?.getText(),
      this.path(name),
    );
  }

  hasUnsavedFiles(): Promise<boolean> {
    return this.evaluate((vscode) => vscode.workspace.textDocuments.some(({ isDirty }) => isDirty));
  }

  /** Opens a file in its default editor, or as text. */
  async open(name: string, as?: 'text'): Promise<void> {
    await this.evaluate(
      async (vscode, { file, asText }) => {
        const uri = vscode.Uri.file(file);
        const known = vscode.workspace.textDocuments.find((document) => document.uri.fsPath === file);
        if (asText) await vscode.commands.executeCommand('vscode.openWith', uri, 'default', { preview: false });
        else await vscode.commands.executeCommand('vscode.open', uri, { preview: false });
        // VS Code may still hold an earlier test's file of the same name.
        if (known && !known.isDirty) await vscode.commands.executeCommand('workbench.action.files.revert');
      },
      { file: this.path(name), asText: as === 'text' },
    );
  }

  /** Runs a function in the extension host. It travels as source, so it can use only its two parameters. */
  async evaluate<Result, Argument = undefined>(
    action: (vscode: typeof VsCode, argument: Argument) => Result | Thenable<Result>,
    argument?: Argument,
  ): Promise<Result> {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      // A command that raises a dialog never ends.
      const signal = AbortSignal.timeout(12 * UI_TIMEOUT);
      request({ socketPath: this.server.driverSocket, method: 'POST', agent: false, signal }, resolve)
        .on('error', reject)
        .end(JSON.stringify({ source: action.toString(), argument }));
    });
    const { value, error } = (await json(response)) as { value: Result; error?: string };
    if (error) throw new Error(error);
    return value;
  }

  /** For a command that asks the user something, use `palette`. */
  async command(id: string, ...args: unknown[]): Promise<void> {
    await this.evaluate(async (vscode, call) => void (await vscode.commands.executeCommand(call.id, ...call.args)), {
      id,
      args,
    });
  }

  /** Runs a command as a user does, by its title in the Command Palette. */
  async palette(title: string): Promise<void> {
    await this.command('workbench.action.quickOpen', `>${title}`);
    // One title may be the start of another, and the one that was used last is listed first.
    await this.page.locator('.quick-input-list .label-name').getByText(title, { exact: true }).first().click();
  }

  /** Chooses from the open quick pick. */
  async pick(label: string | RegExp): Promise<void> {
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  }

  /** Answers the input box whose title or prompt has the given words. */
  async answer(prompt: string | RegExp, text: string): Promise<void> {
    const input = this.page.locator('.quick-input-widget', { hasText: prompt }).locator('.quick-input-box input');
    await input.fill(text);
    await this.page.keyboard.press('Enter');
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notifications-toasts .notification-list-item', { hasText: text });
  }

  /** Opens the Problems panel, and waits for a row. */
  async problem(text: string | RegExp): Promise<Locator> {
    await this.command('workbench.panel.markers.view.focus');
    const row = this.page.locator('.markers-panel .monaco-list-row', { hasText: text }).first();
    await row.waitFor();
    return row;
  }

  /** Applies a quick fix from the Problems panel. */
  async quickFix(problem: string | RegExp, title: string | RegExp): Promise<void> {
    const row = await this.problem(problem);
    const lightBulb = row.locator('.markers-panel-action-quickfix:not(.disabled)');
    // VS Code looks for a row's fixes once the pointer has rested on it, and drops them when the problems come again.
    const hover = async (): Promise<boolean> => {
      if (await lightBulb.isVisible()) return true;
      await this.page.mouse.move(0, 0);
      await row.hover();
      return false;
    };
    await expect.poll(hover, { timeout: UI_TIMEOUT, interval: 500 }).toBe(true);
    await lightBulb.click();
    await this.menu(title);
  }

  /** Chooses from the open menu by keyboard, since a menu ignores the mouse for its first moments. */
  async menu(title: string | RegExp): Promise<void> {
    const item = this.page.getByRole('menuitem', { name: title });
    await item.waitFor();
    await eventually(async () => {
      await this.page.keyboard.press('ArrowDown');
      return item.evaluate((element) => element.parentElement?.classList.contains('focused'));
    }).toBe(true);
    await this.page.keyboard.press('Enter');
    await item.waitFor({ state: 'hidden' });
  }

  /** Changes user settings until the next reset. */
  async settings(values: Record<string, unknown>): Promise<void> {
    for (const [key, value] of Object.entries(values)) {
      const before = await this.updateSetting(key, value);
      if (!this.changedSettings.has(key)) this.changedSettings.set(key, before);
    }
  }

  async theme(theme: Theme): Promise<void> {
    const [name, workbenchClass] = THEMES[theme];
    await this.settings({ 'workbench.colorTheme': name });
    await this.page.locator(`.monaco-workbench.${workbenchClass}`).waitFor();
    if ((await this.page.locator('iframe.webview.ready:visible').count()) !== 1) return;
    await this.webview.locator(`body[data-vscode-theme-kind="vscode-${theme}"]`).waitFor({ state: 'attached' });
  }

  /** An empty workspace and the first layout again, without a reload, so that the warm Spark survives. */
  async reset(): Promise<void> {
    await this.page.keyboard.press('Escape');
    await this.page.setViewportSize(VIEWPORT);
    await this.evaluate(async ({ commands, window }) => {
      const tabs = (): VsCode.Tab[] => window.tabGroups.all.flatMap((group) => group.tabs);
      // Closing an editor in any other way asks about its changes, and a canvas may still hold some.
      for (let left = tabs().length; left > 0 && tabs().length > 0; left--) {
        await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
      }
      for (const action of ['closeQuickOpen', 'closeAllGroups', 'closePanel', 'closeSidebar', 'closeAuxiliaryBar']) {
        await commands.executeCommand(`workbench.action.${action}`);
      }
      await commands.executeCommand('notifications.clearAll');
      void commands.executeCommand('jobgraph.cancelRun');
    });
    for (const [key, before] of this.changedSettings) await this.updateSetting(key, before);
    this.changedSettings.clear();
    for (const name of await readdir(this.server.workspace)) {
      await rm(this.path(name), { recursive: true, force: true, maxRetries: 3 });
    }
    this.consoleErrors.length = 0;
  }

  /** The end of the extension's output channel, where the language server's errors land. */
  async log(): Promise<string> {
    const logs = path.join(this.server.folder, 'user/logs');
    const names = (await readdir(logs, { recursive: true })).filter((name) => /Jobgraph[^/]*\.log$/.test(name));
    const texts = await Promise.all(names.map((name) => readFile(path.join(logs, name), 'utf8')));
    return texts.join('\n').slice(-4_000);
  }

  async close(): Promise<void> {
    await this.page.close();
    await this.server.stop();
  }

  private updateSetting(key: string, value: unknown): Promise<unknown> {
    return this.evaluate(
      async (vscode, change) => {
        const before = vscode.workspace.getConfiguration().inspect(change.key)?.globalValue;
        await vscode.workspace.getConfiguration().update(change.key, change.value, true);
        return before;
      },
      { key, value },
    );
  }
}
