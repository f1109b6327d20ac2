/** A job file as people really save, paste and type it gives the same job, or one message that names the cause. */
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseJob } from '../../../core/model/job';
import { readDocumentText } from '../../../runner/system/read-text';
import { fixed, flow, problemsIn } from '../../support/lint';
import { scratchFolder } from '../../support/scratch';

const CLEAN = flow({
  transforms: [{ type: 'filter', condition: 'name = "São" AND qty > 0', muted: false }],
  output: { path: 'C:\\lake\\new' },
  top: { description: 'Say “hello” # twice' },
});
const PLAIN = flow({ transforms: [{ type: 'limit', count: 1, muted: false }] });

const fromDisk = (content: string | Uint8Array): Promise<string> =>
  readDocumentText(path.join(scratchFolder({ 'a.job.json': content }), 'a.job.json'));

test.each([
  ['a byte order mark', `\uFEFF${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR alone', CLEAN.replaceAll('\n', '\r')],
  ['tabs and blank lines', CLEAN.replace(/^ +/gm, '\n\t')],
  ['one line', JSON.stringify(JSON.parse(CLEAN))],
  ['escaped accents', CLEAN.replace('ã', '\\u00e3')],
])('%s changes nothing', async (_, saved) => {
  for (const text of [saved, await fromDisk(saved)]) {
    expect(await problemsIn(text)).toEqual([]);
    expect(parseJob(text).job).toEqual(parseJob(CLEAN).job);
  }
});

test('"on_failure" may be in any letter case', async () => {
  const text = flow({ top: { on_failure: 'Warn' } });
  expect([await problemsIn(text), parseJob(text).job.onFailure]).toEqual([[], 'warn']);
});

test.each([
  ['curly quotes', PLAIN.replace(/"([^"]*)"/g, '“$1”'), PLAIN],
  ['curly quotes', CLEAN.replace('"filter"', '“filter”'), CLEAN],
  ['curly quote', PLAIN.replace('"test"', '"test”'), PLAIN],
  ['single quotes', PLAIN.replaceAll('"', "'"), PLAIN],
  ['non-breaking space', CLEAN.replace(/^ +/gm, (indent) => '\u00A0'.repeat(indent.length)), CLEAN],
  ['invisible', PLAIN.replace('"count": 1', '"count": 1\u200B'), PLAIN],
  ['backslash', CLEAN.replace('C:\\\\lake\\\\new', 'C:\\lake\\new'), CLEAN],
  ['false', CLEAN.replace('false', 'False'), CLEAN],
  ['//', CLEAN.replace('  "nodes"', '  # The "flow"\n  "nodes"'), CLEAN],
  ['double quotes', PLAIN.replace('"version"', 'version'), PLAIN],
])('the message names %s, and its fix restores the job', async (cause, saved, clean) => {
  const problems = await problemsIn(saved);
  expect(problems).toMatchObject([{ code: 'syntax', message: expect.stringContaining(cause) }]);
  const restored = parseJob(await fixed(saved, problems[0]!.fixes[0]!));
  expect(restored.syntaxErrors).toEqual([]);
  expect(restored.job).toEqual(parseJob(clean).job);
});

test.each([
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['UTF-8', Buffer.from(PLAIN.replace('test', 'São'), 'latin1')],
  [
    'merge conflict',
    PLAIN.replace('  "name": "test",', '<<<<<<< HEAD\n  "name": "a",\n=======\n  "name": "b",\n>>>>>>> main'),
  ],
  ['Markdown', `\`\`\`json\n${PLAIN}\`\`\`\n`],
  ['Inside a text', CLEAN.replaceAll('\\"', '"')],
  ['curly quote', PLAIN.replace('"s1",', '"s1”,')],
  ['closing', PLAIN.trimEnd().slice(0, -1)],
])('the message names %s', async (cause, saved) => {
  expect(await problemsIn(await fromDisk(saved))).toMatchObject([
    { code: 'syntax', message: expect.stringContaining(cause) },
  ]);
});

test('doubling the backslashes of SQL leaves its line breaks', async () => {
  const meant = flow({ transforms: [{ type: 'filter', condition: "qty > 0 -- no returns\nAND name RLIKE '\\d'" }] });
  const typed = meant.replace('\\\\d', '\\d');
  expect(await fixed(typed, (await problemsIn(typed))[0]!.fixes[0]!)).toBe(meant);
});
