/** Downloads desktop VS Code, and runs the extension-host suite in it. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { bundleSuite } from './bundle';

async function main(): Promise<void> {
  const folder = await mkdtemp(path.join(tmpdir(), 'jobgraph-host-'));
  try {
    await runTests({
      extensionDevelopmentPath: path.resolve('.'),
      extensionTestsPath: await bundleSuite(),
      launchArgs: [folder, '--disable-extensions', '--disable-workspace-trust'],
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
