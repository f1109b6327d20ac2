import type { JsonObject } from '../../../core/syntax/json';
import { flow, SIDE, type Flow } from '../../support/lint';
import type { DiagnosticCases } from './diagnostic-case';

const BY_FILE = { incremental: { by: 'file' } };
const MERGE = { mode: 'merge', merge_keys: ['id'] };
const DATABASE = { format: 'postgresql', path: 'orders', options: { host: 'db', database: 'sales' } };
const TOTALS = { type: 'group_by', by: ['id'], agg: ['max(day) AS last', 'sum(qty) AS total'] };

export const load = ({ source, output, ...rest }: Flow = {}): string =>
  flow({ ...rest, source: { ...BY_FILE, ...source }, output: { mode: 'append', ...output } });

const byColumn = (column: string, overlap?: string | number): string =>
  load({ source: { incremental: { by: 'column', column, overlap } } });

/** A join of `src` and `side`, of which those named are incremental. */
function joined(how: string, ...incremental: string[]): string {
  const [source, side] = ['src', 'side'].map((id): JsonObject => (incremental.includes(id) ? BY_FILE : {}));
  const transforms = [{ type: 'join', with: 'side', on: ['id'], how }];
  return flow({ source, transforms, output: { mode: 'append' }, beside: [{ ...SIDE, schema: 'id INT', ...side }] });
}

export const LOAD_CASES: DiagnosticCases = {
  'increment-replaces': {
    fires: [
      { text: load({ output: { mode: undefined } }), at: '"lake/out"', says: 'erase', fixedHas: '"mode": "append"' },
      {
        text: load({ output: { mode: 'overwrite', replace_where: 'qty > 0' } }),
        at: '"overwrite"',
        says: 'append or merge',
        fixedHas: '"mode": "append" }',
      },
      { text: load({ output: { mode: 'ignore' } }), at: '"ignore"', says: 'first batch', fixedHas: '"append"' },
      { text: load({ output: { ...MERGE, delete_missing: true } }), at: 'true', fixedHas: '["id"] }' },
      {
        text: load({ output: { ...MERGE, merge_actions: ['WHEN NOT MATCHED BY SOURCE THEN DELETE'] } }),
        at: '"WHEN NOT MATCHED BY SOURCE THEN DELETE"',
      },
    ],
    silent: [
      load(),
      load({ output: MERGE }),
      load({ beside: [SIDE, { id: 'copy', type: 'destination', input: 'side', format: 'json', path: 'out/side' }] }),
    ],
  },
  'invalid-increment': {
    fires: [
      { text: load({ source: { incremental: { by: 'offset' } } }), at: '"offset"', fixedHas: '"by": "file"' },
      { text: byColumn('name'), at: '"name"', says: 'is text' },
      { text: byColumn('day', '10m'), at: '"10m"', fixedHas: '"10 minutes"' },
      { text: byColumn('day', '1 month'), at: '"1 month"' },
      { text: byColumn('qty', -5), at: '-5' },
      { text: byColumn('day', 10), at: '10', says: 'needs a unit' },
      { text: byColumn('qty', '1 hour'), at: '"1 hour"', says: 'plain number' },
    ],
    silent: [
      byColumn('DAY', '2 Days'),
      byColumn('qty', 100),
      load({ source: { schema: undefined, incremental: { by: 'column', column: 'at', overlap: '1 hour' } } }),
    ],
  },
  'increment-lookup': {
    fires: [
      { text: joined('left', 'side'), at: '"side"', fixedHas: '"schema": "id INT" }' },
      { text: joined('anti', 'src', 'side'), at: '"side"', fixedHas: '"schema": "id INT" }' },
      { text: joined('inner', 'src', 'side'), at: '"side"', fixedHas: '"schema": "id INT" }' },
      { text: joined('right', 'src'), at: '"src"', fixedHas: 'STRING>" }' },
      {
        text: load({
          transforms: [{ type: 'check', rules: [{ rule: 'references', columns: ['id'], in: 'side' }] }],
          beside: [{ ...SIDE, ...BY_FILE }],
        }),
        at: '"side"',
        fixedHas: 'name STRING" }',
      },
    ],
    silent: [joined('left', 'src'), joined('inner', 'side'), joined('semi', 'side'), joined('right', 'side')],
  },
  'increment-totals': {
    fires: [{ text: load({ transforms: [TOTALS], output: MERGE }), at: '"sum(qty) AS total"' }],
    silent: [
      load({ transforms: [TOTALS] }),
      load({ transforms: [{ ...TOTALS, agg: ['max(day) AS last'] }], output: MERGE }),
      load({ source: { file_column: 'file' }, transforms: [{ ...TOTALS, by: ['id', 'file'] }], output: MERGE }),
      load({
        transforms: [TOTALS],
        output: { ...MERGE, merge_actions: ['WHEN MATCHED THEN UPDATE SET total = T.total + S.total'] },
      }),
    ],
  },
  'increment-limited': {
    fires: [{ text: load({ transforms: [{ type: 'limit', count: 5 }] }), at: '"limit"', fixedHas: '"input": "src"' }],
    silent: [flow({ transforms: [{ type: 'limit', count: 5 }] })],
  },
  'unshared-state': {
    fires: [
      { text: load({ output: DATABASE }), at: '"postgresql"', fixedHas: '"state": ""', leaves: ['unshared-state'] },
    ],
    silent: [
      load({ output: DATABASE, top: { state: 's3a://lake/state' } }),
      flow({ output: { ...DATABASE, mode: 'append' } }),
    ],
  },
};
