import { mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { bundleSuite } from '../host/bundle';
import { test } from '../support/editor';
import { sharedBrowser } from '../support/editor-server';
import { ROOT } from '../support/editor-tools';

test('the extension-host suite passes in code-server', async ({ editor: { server } }) => {
  const page = await (await sharedBrowser()).newPage();
  onTestFinished(() => page.close());
  const lines: string[] = [];
  let finish: (code: number) => void;
  const exitCode = new Promise<number>((resolve) => (finish = resolve));
  page.on('console', (message) => message.type() === 'error' && lines.push(message.text()));
  await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => lines.push(args.join(' ')));
  await page.exposeFunction('codeAutomationExit', (code: number) => finish(code));

  const remote = (file: string): string => `vscode-remote://${server.host}${file}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote(ROOT)],
    ['extensionTestsPath', remote(await bundleSuite())],
  ]);
  const folder = await mkdtemp(path.join(server.folder, 'host-'));
  await page.goto(`http://${server.host}/?${new URLSearchParams({ folder, payload })}`, { timeout: 120_000 });

  expect(await exitCode, lines.join('\n')).toBe(0);
});
