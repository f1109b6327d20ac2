import { asText } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { sql, TRANSFORM } from '../../metamodel/shapes';

export const filter: NodeEntry = {
  ...TRANSFORM,
  type: 'filter',
  title: 'Filter',
  icon: 'filter',
  help: 'Keeps the rows for which a condition is true.',
  outputs: [
    { label: 'Kept' },
    { port: 'rest', label: 'Rest', help: 'The rows for which the condition is false or NULL.', spare: true },
  ],
  fields: () => ({
    condition: {
      label: 'Condition',
      help: 'A row for which it is false or NULL leaves by the port rest.',
      shape: sql('condition'),
      example: "status = 'paid'",
      required: true,
    },
  }),
  summary: (values) => asText(values.condition),
  python(values, writer) {
    const condition = asText(values.condition);
    if (!writer.usesPort('rest')) {
      return writer.assign(call(`${writer.input}.filter`, [writer.expression(['condition'], writer.sql(condition))]));
    }
    writer.assignPorts(
      call('jg.split_rows', [writer.node, writer.input, writer.sql(condition)], {
        repeatable: writer.repeatable(condition),
        counted: writer.isInspecting ? 'False' : undefined,
      }),
    );
  },
};
