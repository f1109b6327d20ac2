import { describe, expect, test } from 'vitest';
import { lintDraft } from '../../../core/assistant/lint-draft';
import { columnsAnswer, lintAnswer } from '../../../core/assistant/tool-answers';
import { fingerprints } from '../../../core/analysis/columns/fingerprints';
import { NO_FILES } from '../../../core/model/files';
import { parseJob } from '../../../core/model/job';
import type { JsonObject } from '../../../core/syntax/json';
import { diskFiles } from '../../../runner/system/disk-files';
import { flow, type Flow } from '../../support/lint';
import { scratchFolder } from '../../support/scratch';
import { block, exchange } from './scripted';

const SECRET = 'hunter2x';
const database = (options: JsonObject): Flow => ({
  source: { format: 'postgresql', options: { host: 'db', ...options } },
});
const APPEND = block({ nodes: [{ id: 'out', mode: 'append' }] });

describe('a secret', () => {
  test.each<Flow>([
    database({ password: SECRET }),
    database({ PASSWORD: SECRET }),
    database({ anything: SECRET }),
    database({ url: `jdbc:postgresql://db/x?user=me&password=${SECRET}` }),
    database({ url: `jdbc:sqlserver://db;accessToken=${SECRET}` }),
    database({ url: `jdbc:oracle:thin:me/${SECRET}@db` }),
    database({ query: `SELECT * FROM dblink('host=a password=${SECRET}', 'x')` }),
    { ...database({ password: '{login}' }), top: { params: { login: { default: SECRET } } } },
    {
      ...database({ url: 'jdbc:postgresql://db/x?password={login}' }),
      top: { params: { login: { default: SECRET } } },
    },
    { top: { params: { api_key: { default: SECRET } } } },
    { top: { spark: { configs: { 'fs.azure.sas.container.host': SECRET } } } },
    { source: { path: `ftp://me:a@b/${SECRET}@host/in` } },
    { source: { path: `https://host/in.json?sig=${SECRET}` } },
    { source: { format: 'mongodb', options: { 'connection.uri': `mongodb://${SECRET}` } } },
    { source: { password: SECRET } },
    { source: { options: [`password=${SECRET}`] } },
    { source: { comment: `The password: ${SECRET}` } },
    { transforms: [{ type: 'filter', condition: `aes_decrypt(name, '${SECRET}') IS NULL` }] },
    { transforms: [{ type: 'filter', condition: `aes_encrypt(concat(name, name),\n'${SECRET}') IS NULL` }] },
    { transforms: [{ type: 'filter', condition: `try_aes_decrypt(name, "${SECRET}") IS NULL` }] },
    {
      transforms: [{ type: 'filter', condition: 'aes_decrypt(name, {k}) IS NULL' }],
      top: { params: { k: { default: SECRET } } },
    },
    database({ url: `jdbc:oracle:thin:scott/"ti ${SECRET}"@db` }),
    database({ url: `jdbc:sqlserver://db;password={my ${SECRET} word}` }),
    database({ query: `SELECT f('password={my ${SECRET}}} word}')` }),
    { transforms: [{ type: 'filter', condition: `name = '${SECRET}'` }] },
    { transforms: [{ type: 'filter', muted: true, condition: `name IN ('a', r"x ${SECRET}` }] },
    { transforms: [{ type: 'sql', query: `SELECT call_api(name, '{day}/${SECRET}') FROM _df` }] },
    { top: { params: { plain: { default: SECRET } } } },
    { transforms: [{ type: 'mystery', muted: true, options: { token: SECRET } }] },
  ])('is never sent, and survives a proposal (%#)', async (job) => {
    const text = `// ${SECRET}\n${flow(job)}`;
    const { all, accepted } = await exchange(text, [APPEND]);
    expect(all).not.toContain(SECRET);
    expect(accepted?.replace(/,\s*"mode": "append"/, '')).toBe(text);
  });

  test.each<Flow>([
    ...[
      `sha2(concat(upper(name), 'swordfish'), 256) IS NULL`,
      `api_token NOT IN ('a', 'swordfish')`,
      `'swordfish' <> \`db password\``,
      `size(map('Authorization', 'swordfish')) > 0`,
    ].map((condition) => ({ transforms: [{ type: 'filter', condition }] })),
    { transforms: [{ type: 'select', columns: ["'swordfish' AS secret"] }] },
    { transforms: [{ type: 'with_column', column: 'api_key', expression: "upper('swordfish')" }] },
    { transforms: [{ type: 'with_column', columns: { salt: "'swordfish'" } }] },
    {
      transforms: [{ type: 'filter', condition: 'md5(name || {s}) = name' }],
      top: { params: { s: { default: 'swordfish' } } },
    },
  ])('that is a plain word is told by the SQL around it (%#)', async (job) => {
    const { all, accepted } = await exchange(flow(job), [APPEND]);
    expect(all).not.toContain('swordfish');
    expect(accepted?.replace(/,\s*"mode": "append"/, '')).toBe(flow(job));
  });

  test('is not seen in ordinary literals', async () => {
    const condition =
      "md5(name) > 'paid' AND token IS NULL AND name IN ('2026-01-31T10:00:00Z', 'SKU-12345', 'yyyy-MM-dd', " +
      "'^[A-Z]{2}-[0-9]+$', 's3a://lake/orders', 'São Paulo', 'Q1', '{quarter1}')";
    expect((await exchange(flow({ transforms: [{ type: 'filter', condition }] }), ['No.'])).all).toContain(condition);
  });

  test('is taken out of the request and the history too, while ${env:…} and plain options are shown', async () => {
    const text = flow({
      ...database({ password: SECRET, user: 'reader', ssl: true }),
      output: { options: { token: '${env:TOKEN}' } },
    });
    const { all } = await exchange(text, ['No.'], {
      request: `Is ${SECRET} safe? Or pwd=other9`,
      history: [{ role: 'user', text: SECRET }],
    });
    expect(all).not.toMatch(/hunter2x|other9/);
    expect(all).toMatch(/"user": "reader", "ssl": true[^]*\$\{env:TOKEN\}/);
  });

  test('comes back when the model rewrites the field around it, and can be replaced', async () => {
    const text = flow(database({ password: 1234 }));
    const options = (more: JsonObject): string => block({ nodes: [{ id: 'src', options: { host: 'db', ...more } }] });
    expect((await exchange(text, [options({ password: '<hidden-1>', port: 5433 })])).accepted).toContain(
      '"password": 1234, "port": 5433',
    );
    expect((await exchange(text, [options({ password: '${env:PW}' })])).accepted).toContain('"password": "${env:PW}"');
  });

  test('cannot be moved to another place', async () => {
    const moved = block({ nodes: [{ id: 'out', path: 'lake/<hidden-1>' }] });
    const { proposal, failure } = await exchange(flow(database({ password: SECRET })), [moved, moved, moved]);
    expect([proposal, failure]).toEqual([undefined, expect.stringContaining('stands for a secret')]);
  });
});

describe('rows', () => {
  const folder = scratchFolder({
    'jobs/data/ok.csv': `id,fine\n1,${SECRET}\n2,b\n`,
    'jobs/rows.json': `{ "name": "${SECRET}" }\n`,
    'jobs/jobgraph.json': { [SECRET]: 1 },
    'jobs/kinds.json': [{ type: SECRET }],
    'jobs/.env': `${SECRET}\n`,
    'jobs/notes.txt': `${SECRET}\n`,
    'outside.csv': `${SECRET}\n1\n`,
    'jobs/headless.csv': `${SECRET},1\nb,2\n`,
    'jobs/words.csv': `${SECRET},city\nb,c\n`,
  });
  const files = diskFiles(`${folder}/jobs`);
  const columnsOf = async (path: string, named: string[] = [], more: JsonObject = {}): Promise<string> =>
    columnsAnswer(
      'src',
      await lintDraft(
        { text: flow({ source: { format: 'csv', path, schema: undefined, ...more } }), own: '', named },
        files,
      ),
    );

  test.each([
    '.env',
    'notes.txt',
    'rows.json',
    '../outside.csv',
    'data/../../outside.csv',
    `${folder}/outside.csv`,
    '*.txt',
    '..',
  ])('of %s are not read on the model’s word', async (path) => {
    expect(await columnsOf(path, ['data'])).not.toContain(SECRET);
  });

  test('give their header where the file is data beside the job, or the user named it', async () => {
    expect(await columnsOf('data/ok.csv')).toContain('fine');
    expect(await columnsOf('data')).toContain('fine');
    expect(await columnsOf('../outside.csv', ['../outside.csv'])).toContain(SECRET);
  });

  test('cannot be made a header by skipping lines, unless the user’s own job does so', async () => {
    expect(await columnsOf('data/ok.csv', [], { skip_rows: 1 })).not.toContain(SECRET);
    expect(await columnsOf('./data', [], { options: { comment: 'i' } })).not.toContain(SECRET);
    const source = { format: 'csv', path: 'data/ok.csv', schema: undefined, skip_rows: 1, options: { header: true } };
    const text = flow({ source });
    expect(columnsAnswer('src', await lintDraft({ text, own: text, named: [] }, files))).toContain(SECRET);
  });

  test('give no first line that may be a row, until the user’s own job uses one of its names', async () => {
    for (const path of ['headless.csv', 'words.csv']) {
      const text = flow({ source: { format: 'csv', path, schema: undefined } });
      const fingerprint = fingerprints(parseJob(text).job).get('out')!;
      const learned = new Map([['out', { fingerprint, columns: [{ name: SECRET, type: 'string' }] }]]);
      expect(JSON.stringify(await lintDraft({ text, own: text, named: [] }, files, { learned }))).not.toContain(SECRET);
      expect(await columnsOf(path, [], { options: { header: true } })).not.toContain(SECRET);
    }
    const source = { format: 'csv', path: 'words.csv', schema: undefined };
    const text = flow({ source, transforms: [{ type: 'sort', columns: ['city'] }] });
    expect(columnsAnswer('src', await lintDraft({ text, own: text, named: [] }, files))).toContain(SECRET);
  });

  test('cannot be drawn out by another encoding, by an include, or from the project’s settings', async () => {
    for (const name of ['encoding', 'CHARSET'])
      expect(await columnsOf('data/ok.csv', [], { options: { [name]: 'UTF-16LE' } })).toContain('not known');
    expect(await columnsOf('data/ok.csv', [], { options: { sep: ',' } })).toContain('fine');
    expect(await columnsOf('jobgraph.json', [], { format: 'json' })).toContain('not known');
    const text = flow({ transforms: [{ type: 'include', path: 'kinds.json' }] });
    expect(lintAnswer(text, await lintDraft({ text, own: '', named: ['kinds.json'] }, files))).toMatch(
      /^The job has no errors/,
    );
    expect(lintAnswer(text, await lintDraft({ text, own: text, named: [] }, files))).toContain(SECRET);
  });

  test('do not leak as the columns of a pivot', async () => {
    const text = flow({ transforms: [{ type: 'group_by', by: ['id'], pivot: 'name', agg: ['sum(qty)'] }] });
    const schema = {
      fingerprint: fingerprints(parseJob(text).job).get('s1')!,
      columns: ['id', 'Alice'].map((name) => ({ name, type: 'int' })),
    };
    expect(
      columnsAnswer(
        's1',
        await lintDraft({ text, own: text, named: [] }, NO_FILES, { learned: new Map([['s1', schema]]) }),
      ),
    ).toBe('The columns that leave s1: id int, and perhaps more.');
  });
});

test('the tools give located problems, and help with a wrong id', async () => {
  const text = flow({ ...database({ password: SECRET }), output: { mode: 'merge' } });
  const checked = await lintDraft({ text, own: text, named: [] }, NO_FILES);
  expect(lintAnswer(text, checked)).toMatch(
    /^The job has 1 error, and cannot run.\n- error merge-keys \(line 13, node out, merge_keys\)[^]*plain-secret/,
  );
  expect(columnsAnswer('scr', checked)).toContain('Did you mean "src"');
});
