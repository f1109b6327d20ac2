import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();

async function refusalsOf(filePath: string, imported: string): Promise<string[]> {
  const results = await eslint.lintText(`export type { Thing } from '${imported}';\n`, { filePath });
  return results.flatMap(({ messages }) => messages.map(({ message }) => message));
}

test.each([
  ['core/syntax/a.ts', '../model/job', 'core/syntax/ may import only'],
  ['core/catalog/transforms/a.ts', '../../codegen/compile', 'core/catalog/transforms/ may import only'],
  ['core/catalog/transforms/a.ts', '../catalog', 'core/catalog/transforms/ may import only'],
  ['core/diagnostics/framework/a.ts', '../handlers/cycle', 'core/diagnostics/framework/ may import only'],
  ['core/diagnostics/a.ts', '../pipeline/model/pipeline', 'core/diagnostics/ may import only'],
  ['core/service/a.ts', './job/job-model', 'core/service/ may import only'],
  ['runner/sessions/a.ts', '../clusters/lease', 'runner/sessions/ may import only'],
  ['client/run/a.ts', '../../runner/runner', 'client/run/ may import only'],
  ['webview/run/a.tsx', '../job/toolbar', 'webview/run/ may import only'],
  ['core/unlisted/a.ts', '../model/job', 'Give this folder its place'],
  ['core/model/a.ts', 'node:fs', 'This runs in a browser'],
  ['server/a.ts', 'vscode', 'Only client/ talks to VS Code'],
])('%s may not import %s', async (file, imported, cause) => {
  expect(await refusalsOf(file, imported)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  ['core/model/a.ts', './job'],
  ['core/model/a.ts', '../syntax/sql/lexer'],
  ['core/catalog/a.ts', './transforms/transforms'],
  ['core/service/job/a.ts', '../file-model'],
  ['cli/a.ts', '../runner/runner'],
])('%s may import %s', async (file, imported) => {
  expect(await refusalsOf(file, imported)).toEqual([]);
});
