import { asList, asText, type Json } from '../../syntax/json';
import type { RuleEntry } from '../../metamodel/entry';
import { either, FILLED_TEXT, invalid, LINK, listOf, NUMBER, oneOfFaults, sql } from '../../metamodel/shapes';
import { codeWithColumns, columnFaults, ONE_COLUMN, ruleColumns, severalColumns } from './rule-columns';

export const notNull: RuleEntry = {
  rule: 'not_null',
  title: 'Not null',
  help: 'No NULL in these columns.',
  marksRows: true,
  fields: severalColumns('Each must have a value in every row.'),
  summary: (values) => ruleColumns(values).join(', '),
  validate: (values) => columnFaults(values, 'columns'),
  defaultCode: codeWithColumns,
};

export const unique: RuleEntry = {
  ...notNull,
  rule: 'unique',
  title: 'Unique',
  help: 'No two rows have the same key. NULL equals NULL, and every copy of a repeated key is invalid.',
  fields: severalColumns('Together they are the key.'),
};

const BOUND = either(NUMBER, FILLED_TEXT);

const boundText = (bound: Json | undefined): string =>
  typeof bound === 'number' ? String(bound) : asText(bound) || '*';

export const range: RuleEntry = {
  rule: 'range',
  title: 'Range',
  help: 'Values lie between two bounds, both included. NULL passes.',
  marksRows: true,
  fields: {
    ...ONE_COLUMN,
    min: { label: 'Lowest', help: 'A number, or text such as a date.', shape: BOUND },
    max: { label: 'Highest', help: 'A number, or text such as a date.', shape: BOUND },
  },
  summary: (values) =>
    ruleColumns(values)
      .map((name) => `${name}: ${boundText(values.min)} to ${boundText(values.max)}`)
      .join(),
  validate: (values) => [...columnFaults(values, 'column'), ...oneOfFaults(values, ['min', 'max'])],
  defaultCode: (values) => `range(${ruleColumns(values).join()},${boundText(values.min)},${boundText(values.max)})`,
};

export const regex: RuleEntry = {
  rule: 'regex',
  title: 'Pattern',
  help: 'Values match a regular expression. NULL does not.',
  marksRows: true,
  fields: {
    ...ONE_COLUMN,
    pattern: {
      label: 'Pattern',
      help: 'A Java regular expression. It may match anywhere, unless ^ and $ anchor it.',
      shape: { kind: 'text', role: 'regex', fills: true },
      example: '^[A-Z]{2}-[0-9]+$',
      required: true,
    },
  },
  summary: (values) => [...ruleColumns(values), asText(values.pattern)].filter(Boolean).join(' ~ '),
  validate: (values) => columnFaults(values, 'column'),
  defaultCode: (values) => `regex(${ruleColumns(values).join()},${asText(values.pattern)})`,
};

export const expression: RuleEntry = {
  rule: 'expression',
  title: 'Expression',
  help: 'A condition holds for every row. NULL passes.',
  marksRows: true,
  fields: {
    condition: {
      label: 'Condition',
      help: 'A row for which it is false breaks the rule.',
      shape: sql('condition'),
      example: 'shipped >= ordered',
      required: true,
    },
  },
  summary: (values) => asText(values.condition),
  defaultCode: (values) => `expression(${asText(values.condition).trim().replace(/\s+/g, ' ')})`,
};

export const references: RuleEntry = {
  rule: 'references',
  title: 'Foreign key',
  help: 'Every key is among those of another input. A key with a NULL in it passes.',
  marksRows: true,
  fields: {
    ...severalColumns('Together they are the key.'),
    in: { label: 'In', help: 'The link to the rows that hold the known keys.', shape: LINK },
    keys: {
      label: 'Keys',
      help: 'The columns of those rows, in the same order. By default they have the same names.',
      shape: listOf({ kind: 'column', orField: true, of: 'in' }),
    },
  },
  summary: (values) => [ruleColumns(values).join(', '), asText(values.in)].filter(Boolean).join(' in '),
  validate(values) {
    const [columns, keys] = [ruleColumns(values).length, asList(values.keys).length];
    if (columns === 0 || keys === 0 || keys === columns) return columnFaults(values, 'columns');
    return [invalid(['keys'], `Name one key for each column: ${columns}, not ${keys}.`)];
  },
  defaultCode: codeWithColumns,
};
