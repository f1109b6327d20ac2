import { destinationFaults, destinationFields, destinationSummary } from '../io/destination';
import type { NodeEntry } from '../../metamodel/entry';
import { LENIENT_COLUMN, listOf, NEW_COLUMN } from '../../metamodel/shapes';

const COPIES =
  'It copies and does not divert: the job’s destinations still get every row. ' + 'To route rows, use a Check.';

export const report: NodeEntry = {
  type: 'report',
  title: 'Quality report',
  section: 'quality',
  icon: 'output',
  help: 'Writes one row for each rule of the job’s rule boxes and checks. It takes no links.',
  inputs: () => [],
  outputs: [],
  fields: (values) => destinationFields(values, LENIENT_COLUMN),
  summary: destinationSummary,
  validate: destinationFaults,
};

export const quarantineValid: NodeEntry = {
  ...report,
  type: 'quarantine_valid',
  title: 'Quarantine: valid rows',
  icon: 'pass',
  help: `Writes the rows that break no rule. ${COPIES}`,
};

export const quarantineInvalid: NodeEntry = {
  ...report,
  type: 'quarantine_invalid',
  title: 'Quarantine: invalid rows',
  icon: 'circle-slash',
  help: `Writes the rows that break a rule. ${COPIES}`,
  fields(values) {
    const { options, ...where } = report.fields(values);
    return {
      ...where,
      annotate: {
        label: 'Reasons column',
        help: 'Adds a column that lists the codes each row broke.',
        shape: NEW_COLUMN,
        example: 'why',
      },
      rules: {
        label: 'Only these rules',
        help: 'The codes of the rules whose rows it takes. By default all.',
        shape: listOf({ kind: 'text', role: 'rule-code' }),
      },
      ...(options && { options }),
    };
  },
};
