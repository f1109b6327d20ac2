import { expect, test } from 'vitest';
import { readJob, type ParamType } from '../../../core/model/job';
import { paramFields, valuesToSend, whyRefused } from '../../../core/params/param-fields';

const JOB = readJob({
  params: { day: { type: 'date', default: '2026-01-01' }, size: { default: 5 }, spare: {} },
  spark: { configs: { 'spark.sql.shuffle.partitions': '{size}' } },
  nodes: [
    { id: 'rows', type: 'source', format: 'csv', path: '{folder}/rows.csv', comment: 'Not {this}' },
    { id: 'recent', type: 'filter', input: 'rows', condition: "day >= {day} AND tag <> '{!escaped}'" },
    { id: 'off', type: 'filter', input: 'recent', condition: 'id = {unheard}', muted: true },
  ],
});

const usedIn = (node?: string): string[] =>
  paramFields(JOB, {}, node).flatMap(({ name, used }) => (used ? [name] : []));

test('the form has the declared parameters and those that only a node names', () => {
  expect(paramFields(JOB).map(({ name, type, fallback }) => [name, type, fallback])).toEqual([
    ['day', 'date', '2026-01-01'],
    ['size', 'number', '5'],
    ['spare', undefined, undefined],
    ['folder', undefined, undefined],
  ]);
});

test('a preview needs only the parameters that feed its node', () => {
  expect(usedIn()).toEqual(['day', 'size', 'folder']);
  expect(usedIn('rows')).toEqual(['size', 'folder']);
});

test('a cluster’s value replaces the default', () => {
  expect(paramFields(JOB, { day: '2025-12-31' })[0]?.fallback).toBe('2025-12-31');
});

test('empty text is a value for text only, and forgotten parameters are not sent', () => {
  expect(valuesToSend(paramFields(JOB), { day: ' ', folder: '', spare: 'x', removed: 'y' })).toEqual({ folder: '' });
});

test.each<[ParamType, string[], string[]]>([
  ['integer', ['-3', ' 42 '], ['1.5', '1,000', '']],
  ['number', ['2.5', '1e3', '.5'], ['2,5', 'NaN']],
  ['date', ['2024-02-29'], ['2026-02-29', '31/01/2026']],
  ['timestamp', ['2026-01-31', '2026-01-31 14:30', '2026-01-31T14:30:00.5Z'], ['2026-01-31 25:00', 'noon']],
])('a %s takes %j and refuses %j', (type, good, bad) => {
  const field = { name: 'p', type, description: '', fallback: undefined, used: true, secret: false };
  expect([...good, ...bad, undefined].filter((text) => whyRefused(field, text))).toEqual([...bad, undefined]);
});

test('a parameter is secret by its name, or by what it fills', () => {
  const options = { url: 'jdbc:postgresql://{login}:{chave}@{host}/shop?password={palavra}', password: '{senha}' };
  const nodes = [{ id: 'rows', type: 'source', format: 'postgresql', path: '{table}', options }];
  const fields = paramFields(readJob({ params: { db_pass: {}, passengers: {} }, nodes }));
  expect(fields.flatMap(({ name, secret }) => (secret ? [name] : []))).toEqual([
    'db_pass',
    'chave',
    'palavra',
    'senha',
  ]);
});
