/** A few of the stories of test/unit/retry.property.test.ts, on real Spark and Delta. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ModelWarehouse } from '../support/model-warehouse';
import { warehouseFor } from '../support/pipelines';
import { story, tell, type Engine, type Story } from '../support/retry-stories';
import { python, testRunner } from '../support/spark';

function onSpark(prefix: string): Engine {
  const warehouse = warehouseFor('classic');
  const folderRows = (folder: string): string[] =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.startsWith('part-'))
      .flatMap((name) => readFileSync(`${folder}/${name}`, 'utf8').split('\n').filter(Boolean))
      .map((line) => JSON.parse(line).v);
  return {
    warehouse,
    prefix,
    leases: () => (cluster, use) => testRunner.lease(cluster, { use }),
    async read(places, project) {
      const pathOf = (place: string): string => `${warehouse}/${place.replace('.', '/')}`;
      const tables = places.filter((place) => existsSync(`${pathOf(place)}/_delta_log`));
      const code = `result = [[row.v for row in spark.read.format("delta").load(path).collect()] for path in args]`;
      const rows = tables.length > 0 ? await python<string[][]>(code, { args: tables.map(pathOf) }) : [];
      return Object.fromEntries(
        places.map((place) => [place, rows[tables.indexOf(place)] ?? folderRows(`${project}/${place}`)]),
      );
    },
  };
}

// Spark cannot be made to fail halfway on cue, and each step of a story takes it seconds.
const short = story
  .map((each): Story => ({ ...each, steps: each.steps.slice(0, 2), ranBefore: false }))
  .map((each): Story => ({ ...each, rounds: each.rounds.slice(0, 1).map((round) => ({ ...round, fault: undefined })) }))
  .filter(
    ({ firstFault, steps }) => ['lost', 'fails'].includes(firstFault.kind) && steps.some(({ appends }) => appends),
  )
  .filter(({ rounds }) => rounds[0]?.edits.length === 2);

test.each(['sql', 'job', 'notebook'] as const)(
  'a renamed %s step whose append nobody saw adds its rows once',
  async (type) => {
    const shape = { layer: 0, type, input: 0, appends: true, usesParam: true, exports: false };
    const rounds = [{ edits: [{ kind: 'rename' as const, at: 0, shape }], layer: undefined, fault: undefined }];
    const renamed: Story = { steps: [shape], ranBefore: false, firstFault: { kind: 'lost', at: 0 }, rounds };
    const ending = await tell(renamed, onSpark(`${type}_`));
    expect(ending).toMatchObject({ kind: 'finished' });
    if (ending.kind === 'finished') expect(ending.actual).toEqual(ending.expected);
  },
);

test.each(fc.sample(short, { seed: 14, numRuns: 3 }).map((each, index) => [index, each] as const))(
  'story %i ends on Spark as it does in the model',
  async (index, each) => {
    const prefix = `story${index}_`;
    const [real, modelled] = [await tell(each, onSpark(prefix)), await tell(each, new ModelWarehouse(prefix))];
    expect(real).toEqual(modelled);
    if (real.kind === 'finished') expect(real.actual).toEqual(real.expected);
  },
);
