import path from 'node:path';
import { defineConfig } from 'vitest/config';
import { folderTextForVite } from './scripts/folder-text.mts';

const MINUTE = 60_000;

// One worker, and modules kept between files, so that a suite shares one warm Spark or one editor.
const shared = { isolate: false, fileParallelism: false, testTimeout: 5 * MINUTE, hookTimeout: 10 * MINUTE };

const withoutVsCode = { alias: { vscode: path.resolve('test/support/page-vscode.ts') } };

export default defineConfig({
  plugins: [folderTextForVite()],
  test: {
    projects: [
      {
        extends: true,
        resolve: withoutVsCode,
        test: { name: 'unit', include: ['test/unit/**/*.test.ts'], isolate: false, testTimeout: MINUTE },
      },
      { extends: true, test: { name: 'spark', include: ['test/spark/**/*.test.ts'], ...shared } },
      {
        extends: true,
        test: { name: 'spark-full', include: ['test/spark-full/**/*.test.ts'], ...shared, maxConcurrency: 2 },
      },
      {
        extends: true,
        resolve: withoutVsCode,
        test: { name: 'page', include: ['test/page/**/*.test.ts'], ...shared },
      },
      { extends: true, test: { name: 'editor', include: ['test/editor/**/*.test.ts'], ...shared } },
      { extends: true, test: { name: 'editor-full', include: ['test/editor-full/**/*.test.ts'], ...shared } },
      { extends: true, test: { name: 'screenshots', include: ['test/screenshots/*.ts'], ...shared } },
    ],
  },
});
