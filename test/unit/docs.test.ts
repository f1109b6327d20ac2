import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { NO_FILES } from '../../core/model/files';
import { lintJob } from '../../core/diagnostics/lint-job';
import { lintPipeline } from '../../core/pipeline/lint-pipeline';
import { parseClusters } from '../../core/clusters/clusters';
import { diskFiles } from '../../runner/system/disk-files';

const pages = [
  'README.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join('docs', name)),
];

const examples = pages.flatMap((page) =>
  [...readFileSync(page, 'utf8').matchAll(/^```jsonc?\b.*\n([^]*?)^```/gm)].map(([, text = '']) => ({ page, text })),
);
const withKey = (key: string) => examples.filter(({ text }) => new RegExp(`^\\{[^]*^  "${key}":`, 'm').test(text));

test.each(withKey('nodes'))('the job in $page has no error or warning', async ({ text }) => {
  expect((await lintJob(text, NO_FILES)).problems.filter(({ severity }) => severity !== 'info')).toEqual([]);
});

test.each(withKey('steps'))('the pipeline in $page has no problem', async ({ text }) => {
  expect((await lintPipeline(text, diskFiles('examples/sales'))).problems).toEqual([]);
});

test.each(withKey('clusters'))('the clusters in $page are valid', ({ text }) => {
  expect(parseClusters(text, 'jobgraph.json', '.').all.length).toBeGreaterThan(0);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|command:|#)([^)#\s]+)/g)].map(
    ([, link = '']) => link,
  );
  expect(links.filter((link) => !existsSync(path.join(path.dirname(page), link)))).toEqual([]);
});
