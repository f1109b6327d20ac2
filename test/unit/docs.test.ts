import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lintJob } from '../../core/diagnostics/lint-job';
import { lintPipeline } from '../../core/pipeline/lint-pipeline';
import { parseClusters } from '../../core/clusters/clusters';
import { diskFiles } from '../../runner/system/disk-files';
import { pageFiles } from '../support/manual-page';
import { scratchFolder, writeFiles } from '../support/scratch';

const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join('docs', name)),
];

const examples = pages.flatMap((page) =>
  [...readFileSync(page, 'utf8').matchAll(/^```jsonc?\b.*\n([^]*?)^```/gm)].map(([, text = '']) => ({ page, text })),
);
const withKey = (key: string) => examples.filter(({ text }) => new RegExp(`^\\{[^]*^  "${key}":`, 'm').test(text));

test.each(withKey('nodes'))('the job in $page has no error or warning', async ({ page, text }) => {
  const files = diskFiles(scratchFolder(pageFiles(path.relative('docs', page))));
  expect((await lintJob(text, files)).problems.filter(({ severity }) => severity !== 'info')).toEqual([]);
});

test.each(withKey('steps'))('the pipeline in $page has no problem', async ({ page, text }) => {
  const folder = scratchFolder();
  cpSync('examples/sales', folder, { recursive: true });
  writeFiles(folder, pageFiles(path.relative('docs', page)));
  expect((await lintPipeline(text, diskFiles(folder))).problems).toEqual([]);
});

test.each(withKey('clusters'))('the clusters in $page are valid', ({ text }) => {
  expect(parseClusters(text, 'jobgraph.json', '.').all.length).toBeGreaterThan(0);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|command:)([^)\s]+)/g)].map(
    ([, link = '']) => link,
  );
  const isBroken = (link: string): boolean => {
    const [name, anchor] = link.split('#');
    const file = name ? path.join(path.dirname(page), name) : page;
    return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  };
  expect(links.filter(isBroken)).toEqual([]);
});

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  return [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}
