import { defineConfig } from 'vitest/config';
import { folderTextForVite } from './scripts/folder-text.mts';

const MINUTE = 60_000;

// One worker, and modules kept between files, so that a suite shares one warm Spark or one editor.
const shared = { isolate: false, fileParallelism: false, testTimeout: 5 * MINUTE, hookTimeout: 10 * MINUTE };

export default defineConfig({
  plugins: [folderTextForVite()],
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/unit/**/*.test.ts'], isolate: false, testTimeout: MINUTE },
      },
      { extends: true, test: { name: 'spark', include: ['test/spark/**/*.test.ts'], ...shared } },
      // A stall of the browser can split a typed word or miss a hover. The report marks a test that needed its retry.
      { extends: true, test: { name: 'editor', include: ['test/editor/**/*.test.ts'], ...shared, retry: 1 } },
      { extends: true, test: { name: 'screenshots', include: ['test/screenshots/*.ts'], ...shared } },
    ],
  },
});
