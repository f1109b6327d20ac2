import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { JsonObject } from '../../../../core/syntax/json';
import { ACCELERATED, nativeOperators } from '../../../support/accelerated-spark';
import { CASE_KINDS, casesOf, daysOf, type Case } from '../../../support/cases';
import { expectCase } from '../../../support/expect-case';
import { runJob, scratchFolder } from '../../../support/spark';

const ABOUT_READING = /^(csv|json|xml|file|path|streaming|empty)-/;

const cases = CASE_KINDS.flatMap(casesOf);
const copies = scratchFolder();

/** Comet reads only Parquet, so a case's file is read from such a copy, unless the case is about reading it. */
function copyOf({ name, folder }: Case, node: JsonObject): string | undefined {
  const { type, format, options, schema } = node;
  const file = path.join(folder, String(node.path));
  if (type !== 'source' || !['csv', 'json'].includes(String(format)) || ABOUT_READING.test(name)) return;
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  const hash = createHash('md5')
    .update(readFileSync(file))
    .update(JSON.stringify([format, options, schema]));
  return path.join(copies, hash.digest('hex'));
}

async function writeCopies(): Promise<void> {
  const sources = new Map<string, JsonObject>();
  for (const example of cases) {
    for (const node of (await daysOf(example)).flat().flatMap((text) => JSON.parse(text).nodes as JsonObject[])) {
      const copy = copyOf(example, node);
      if (copy) sources.set(copy, { ...node, path: path.join(example.folder, String(node.path)) });
    }
  }
  const nodes = [...sources].flatMap(([copy, source], at) => [
    { ...source, id: `in${at}` },
    { id: `out${at}`, type: 'destination', input: `in${at}`, format: 'parquet', path: copy },
  ]);
  const { status, error } = await runJob(copies, { version: 1, nodes }, ACCELERATED);
  expect(status, error?.message).toBe('succeeded');
  await nativeOperators();
}

describe('the cases, accelerated', () => {
  beforeAll(writeCopies);

  test.each(cases)('$name', async (example) => {
    let readsCopy = false;
    await expectCase(example, ACCELERATED, (text) => {
      const job = JSON.parse(text) as { nodes: JsonObject[] };
      const nodes = job.nodes.map((node) => {
        const copy = copyOf(example, node);
        readsCopy ||= copy !== undefined;
        return copy ? { ...node, format: 'parquet', path: copy, options: undefined } : node;
      });
      return JSON.stringify({ ...job, nodes });
    });
    const { status, or_error: mayBeRefused } = example.expected;
    const computes = readsCopy && [status].flat().includes('succeeded') && !mayBeRefused;
    expect(await nativeOperators()).toEqual(expect.arrayContaining(computes ? ['CometNativeScan'] : []));
  });
});

test.each(casesOf('loads'))('a load, accelerated: $name', (example) => expectCase(example, ACCELERATED));
