import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { diffAsMarkdown, diffAsWords } from '../../../cli/print-diff';
import type { JobComparison } from '../../../core/diff/comparison';
import { idsOf, summaryOf } from '../../../core/diff/job-diff';
import { maskComparison } from '../../../core/diff/mask-comparison';
import { parseJob } from '../../../core/model/job';
import type { JsonObject } from '../../../core/syntax/json';
import { refsOf } from '../../../runner/diff/git';
import { Runner } from '../../../runner/runner';
import { jsonDestination, jsonSource, linked } from '../../support/jobs';
import { builtCli } from '../../support/lsp-client';
import { commit, git, repository } from '../../support/repository';
import { scratchFolder, writeFiles } from '../../support/scratch';

const cli = await builtCli();
const run = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [cli, 'diff', ...args], { cwd, encoding: 'utf8' });

const job = (...nodes: JsonObject[]): JsonObject => ({
  version: 1,
  nodes: linked(jsonSource('in'), ...nodes, jsonDestination('out')),
});
const keep = (condition: string): JsonObject => ({ id: 'keep', type: 'filter', condition });

async function compare(folder: string, ref = 'HEAD', file = 'a.job.json'): Promise<JobComparison> {
  const outcome = await new Runner().compare({ file: `${folder}/${file}`, ref });
  if (outcome.status === 'succeeded') return outcome.comparison;
  throw new Error(outcome.status === 'failed' ? outcome.error.message : outcome.status);
}

test('prints ids as JSON, and fields in words', () => {
  const folder = repository(
    { 'jobs/a.job.json': job(keep('n > 1'), { id: 'once', type: 'distinct' }) },
    { 'jobs/a.job.json': { ...job(keep('n > 2'), { id: 'top', type: 'limit', count: 3 }), on_failure: 'warn' } },
  );
  const { stdout, stderr, status } = run(folder, 'jobs/a.job.json', '--against', 'main', '--json');
  expect(JSON.parse(stdout)).toEqual({ nodes: { added: ['top'], removed: ['once'], changed: ['keep', 'out'] } });
  expect([status, stderr]).toEqual([0, 'The setting on_failure changed.\n']);
  expect(run(`${folder}/jobs`, 'a.job.json').stdout).toContain('- condition: n > 1\n+ condition: n > 2\n');
});

test('takes a branch, a tag, a commit or an expression, and lists them', async () => {
  const folder = repository({ 'a.job.json': job(keep('first')) });
  const first = git(folder, 'rev-parse', 'HEAD');
  git(folder, 'tag', '--annotate', 'v1', '--message', 'Release');
  git(folder, 'branch', 'team/é');
  commit(folder, { 'a.job.json': job(keep('second')) }, 'Keep the second');
  for (const ref of ['v1', 'team/é', 'HEAD~1', first.slice(0, 8), ':/Add the job']) {
    const { commit, diff } = await compare(folder, ref);
    expect([commit, idsOf(diff, 'changed')], ref).toEqual([first, ['keep']]);
  }
  const listed = (await refsOf(`${folder}/a.job.json`)).map(({ kind, name, subject }) =>
    kind === 'commit' ? subject : `${kind} ${name}`,
  );
  expect(listed.sort()).toEqual(['Add the job', 'Keep the second', 'branch main', 'branch team/é', 'tag v1']);
});

test('a ref is never an option of git, or a command', async () => {
  const folder = repository({ 'a.job.json': job() });
  const refs = ['--output=made', '--help', '-h', '', 'HEAD\nHEAD', '$(touch made)', 'HEAD:a.job.json', 'nowhere'];
  for (const ref of refs)
    await expect(compare(folder, ref), ref).rejects.toThrow(/git knows no commit .* Name a branch/);
  expect(existsSync(`${folder}/made`)).toBe(false);
});

test('the old version’s includes and Python come from the ref', async () => {
  const nodes = job(
    { id: 'tidy', type: 'include', path: '../shared/outer.json' },
    { id: 'same', type: 'include', path: 'same.json' },
    { id: 'code', type: 'python', file: 'py/steps.py', function: 'go' },
  );
  const folder = repository(
    {
      'jobs/a.job.json': nodes,
      'shared/outer.json': [{ type: 'include', path: 'inner.json' }],
      'shared/inner.json': [{ type: 'filter', condition: 'n > 1' }],
      'jobs/same.json': [{ type: 'filter', condition: 'true' }],
      'jobs/py/steps.py': 'import rates\ndef go(df):\n    return df\n',
      'jobs/py/rates.py': 'RATE = 1\n',
    },
    {
      'shared/inner.json': [{ type: 'filter', condition: 'n > 2' }],
      'jobs/same.json': '// Reordered\r\n[{"condition": "true", "type": "filter"}]',
      'jobs/py/steps.py': 'import rates\r\ndef go(df):\r\n    return df\r\n',
      'jobs/py/rates.py': 'RATE = 2\n',
    },
  );
  const link = `${scratchFolder()}/link`;
  symlinkSync(folder, link);
  const comparison = await compare(link, 'HEAD', 'jobs/a.job.json');
  const changed = comparison.diff.nodes.flatMap(({ node, files }) => files.map(({ file }) => `${node.id} ${file}`));
  expect(changed).toEqual(['tidy ../shared/inner.json', 'code py/rates.py']);
  expect(diffAsWords('a', comparison)).toContain('- py/rates.py: RATE = 1\n+ py/rates.py: RATE = 2');
});

test('an include in a submodule is read as the ref pins it, and one outside the repository as it is', async () => {
  const shared = repository({ 'steps.json': [{ type: 'distinct' }] });
  const folder = repository({});
  git(folder, 'submodule', 'add', shared, 'shared');
  const includes = { inside: 'shared/steps.json', outside: `${shared}/steps.json` };
  commit(folder, {
    'a.job.json': job(...Object.entries(includes).map(([id, path]) => ({ id, type: 'include', path }))),
  });
  expect(summaryOf((await compare(folder)).diff)).toBe('');
  commit(`${folder}/shared`, { 'steps.json': [{ type: 'limit', count: 1 }] });
  expect(idsOf((await compare(folder)).diff, 'changed')).toEqual(['inside']);
});

test('a new job is all added, and a deleted one all removed', async () => {
  const folder = repository({ 'old/a.job.json': job() }, { 'a.job.json': job() });
  rmSync(`${folder}/old`, { recursive: true });
  expect(diffAsWords('a', await compare(folder))).toMatch(/: a new file, 2 added\n/);
  expect(diffAsWords('a', await compare(folder, 'HEAD', 'old/a.job.json'))).toMatch(/: deleted, 2 removed\n/);
});

test('refuses what it cannot compare, and says why', async () => {
  const folder = repository({ 'a.job.json': '{ "nodes": [\n{', 'b.job.json': job() }, { 'a.job.json': job() });
  await expect(compare(folder)).rejects.toThrow('At HEAD, a.job.json is broken at line 2');
  await expect(compare(folder, 'HEAD', 'none.job.json')).rejects.toThrow('does not exist');
  await expect(compare(folder, 'HEAD', 'a.pipeline.json')).rejects.toThrow('is a pipeline');
  await expect(compare(scratchFolder({ 'a.job.json': job() }))).rejects.toThrow('is in no git repository');
  writeFiles(folder, { 'b.job.json': job(keep('a'), keep('b')) });
  await expect(compare(folder, 'HEAD', 'b.job.json')).rejects.toThrow('an id of its own for node 3');
  const unknownKey = run(repository({ 'a.job.json': job() }), 'a.job.json', '--key', 'otu=id');
  expect([unknownKey.status, unknownKey.stderr]).toEqual([1, 'There is no destination "otu". Use one of: out.\n']);
});

const rowsOf = (name: string, value: string): JobComparison['data'] => [
  {
    ...{ node: 'out', before: 1, after: 1, added: 0, removed: 0, changed: 1, repeatedKeys: 0, unrepeatable: [] },
    writeChanges: [],
    keys: [name],
    columns: [{ name, before: 'string', after: 'string', changed: 1 }],
    rows: [{ before: ['plain'], after: [value], differing: [0] }],
  },
];

test('a secret shows in neither version, and still counts as a change', async () => {
  const files = (secret: string) => ({
    'a.job.json': {
      params: { api_token: { default: `${secret}-param` } },
      nodes: linked(
        {
          id: 'in',
          type: 'source',
          format: 'postgresql',
          path: 't',
          options: { url: `jdbc:postgresql://u:${secret}-url@db/x`, password: secret },
        },
        { id: 'hash', type: 'with_column', columns: { h: `sha2(concat(id, '${secret}-salt'), 256)` } },
        { id: 'more', type: 'include', path: 'more.json' },
        { id: 'code', type: 'python', file: 'code.py', function: 'go' },
      ),
    },
    'more.json': [{ type: 'with_column', columns: { password: `'${secret}-step'` } }],
    'code.py': `password = "${secret}-code"\n`,
  });
  const comparison = await compare(repository(files('hunter'), files('gatherer')));
  expect(idsOf(comparison.diff, 'changed')).toEqual(['in', 'hash', 'more', 'code']);
  expect(JSON.stringify(comparison)).not.toMatch(/hunter|gatherer/);
  expect(diffAsMarkdown('a', comparison)).toContain('options.password:\n    … a hidden value changed');

  const document = parseJob(JSON.stringify(files('hunter')['a.job.json']));
  for (const data of [rowsOf('access_token', 'gatherer'), rowsOf('note', 'is hunter')])
    expect(JSON.stringify(maskComparison({ ...comparison, data }, document, document))).not.toMatch(/hunter|gatherer/);
});

test.each(['<img src=x> @all #1', '` [a](https://a.invalid) `', 'a\n```\n# b\n<b>', 'a\r```\r<b>', '\\`|*a*', '````'])(
  'in Markdown, %j stays text',
  async (text) => {
    const node = { id: text, type: text, [text]: text, label: `${text}\n${text}` };
    const comparison = await compare(repository({ 'a.job.json': job() }, { 'a.job.json': job(node) }));
    const markdown = diffAsMarkdown(text, { ...comparison, ref: text, data: rowsOf(text, text) });
    const html: string = new MarkdownIt({ html: true, linkify: true }).render(markdown);
    const ours = html.replace(/<code[^>]*>[^<]*<\/code>/g, '_').replace(/\(\w{7}\)/, '');
    expect(ours.split('\n').slice(0, -1)).toEqual([
      '<h3>_ against _ : 1 added, 1 changed</h3>',
      ...['Rows of _: 1 changed (1 row before, 1 now)', 'Added _ (_)', 'Changed _ (_)'].flatMap((title) => [
        `<h4>${title}</h4>`,
        '<pre>_</pre>',
      ]),
    ]);
  },
);

test('Markdown fits in a comment on a pull request', async () => {
  const nodes = Array.from({ length: 900 }, (_, at) => ({ ...keep('n > 1 AND '.repeat(30)), id: `keep${at}` }));
  const markdown = diffAsMarkdown('a', await compare(repository({}, { 'a.job.json': job(...nodes) })));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toMatch(/The rest is too long to show here.$/);
});
