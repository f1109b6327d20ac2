import { expect, test } from 'vitest';
import { editsFor } from '../../../core/edit/edits';
import { applyTextEdits } from '../../../core/edit/pieces';
import { pinSchema } from '../../../core/edit/pin-schema';
import { parseJob } from '../../../core/model/job';

const COLUMNS = [
  { name: 'preço `R$`', type: 'decimal(10,2)' },
  { name: 'x', type: 'struct<`dc:title`:string>' },
];
const schema = '`preço ``R$``` decimal(10,2), x struct<`dc:title`:string>';

test.each([
  ['CSV', { options: { exactTypes: true } }],
  ['postgresql', {}],
])('a pinned schema quotes its names, and is exact where a %s source guessed its types', (format, more) => {
  const node = { id: 'in', type: 'source', format, path: 'a' };
  const text = JSON.stringify({ nodes: [node] });
  const result = editsFor(text, pinSchema(parseJob(text).job.nodes[0]!, COLUMNS));
  expect(result.ok && JSON.parse(applyTextEdits(text, result.edits))).toEqual({
    nodes: [{ ...node, schema, ...more }],
  });
});
