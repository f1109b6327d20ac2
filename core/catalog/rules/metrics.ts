import { asText, type JsonObject } from '../../syntax/json';
import type { RuleEntry } from '../../metamodel/entry';
import type { Fields, Shape } from '../../metamodel/field';
import {
  COUNT,
  either,
  FILLED_TEXT,
  isBlank,
  listOf,
  missing,
  NUMBER,
  numberFaults,
  SCALAR,
} from '../../metamodel/shapes';
import { codeWithColumns, columnFaults, ONE_COLUMN, ruleColumns, severalColumns } from './rule-columns';
import { thresholdFaults, thresholdFields } from './threshold';

const VALID_FORMAT: Shape = {
  kind: 'choice',
  values: {
    email: 'name@example.com',
    uuid: 'Hexadecimal groups of 8-4-4-4-12.',
    phone: 'An optional +, then 7 or more digits, spaces, parentheses or hyphens.',
    integer: 'Digits, with an optional sign.',
    decimal: 'An integer with an optional fraction after a dot.',
    percentage: 'A decimal with an optional %.',
    date: 'yyyy-mm-dd.',
    timestamp: 'A date, a space or T, and hh:mm:ss.',
    ipv4: 'Four groups of 1 to 3 digits.',
    url: 'http:// or https://, then no white space.',
    boolean: 'true, false, t, f, yes, no, 0 or 1.',
    alphanumeric: 'ASCII letters and digits.',
    credit_card: '13 to 19 digits.',
    cpf: '11 digits, or 000.000.000-00.',
    cnpj: '14 digits, or 00.000.000/0000-00.',
  },
  aliases: { number: 'decimal', ip: 'ipv4' },
};

const MISSING: Fields = {
  missing_values: {
    label: 'Also missing',
    help: 'Values that count as missing, beside NULL.',
    shape: listOf(SCALAR),
    example: 'n/a',
  },
};

const VALIDITY: Fields = {
  valid_values: { label: 'Valid values', help: 'Any other value is invalid.', shape: listOf(SCALAR) },
  valid_format: {
    label: 'Valid format',
    help: 'Checks the shape only, never calendars or check digits.',
    shape: VALID_FORMAT,
  },
  valid_regex: {
    label: 'Valid pattern',
    help: 'A Java regular expression. It wins over the format.',
    shape: { kind: 'text', role: 'regex', fills: true },
  },
  valid_min: { label: 'Lowest valid', help: 'Included.', shape: either(NUMBER, FILLED_TEXT) },
  valid_max: { label: 'Highest valid', help: 'Included.', shape: either(NUMBER, FILLED_TEXT) },
  invalid_values: { label: 'Invalid values', help: 'These values are invalid.', shape: listOf(SCALAR), advanced: true },
  valid_length: { label: 'Valid length', help: 'The exact number of characters.', shape: COUNT, advanced: true },
  valid_min_length: { label: 'Shortest valid', help: 'The fewest characters.', shape: COUNT, advanced: true },
  valid_max_length: { label: 'Longest valid', help: 'The most characters.', shape: COUNT, advanced: true },
};

const summary = (values: JsonObject): string =>
  [ruleColumns(values).join(', '), asText(values.must_be)].filter(Boolean).join(' ');

function keyMetric(rule: string, title: string, help: string, example: string): RuleEntry {
  const fields = {
    ...severalColumns('Together they are the key. By default the whole row.'),
    ...thresholdFields(example),
  };
  return {
    rule,
    title,
    help,
    marksRows: false,
    fields,
    summary,
    validate: thresholdFaults,
    defaultCode: codeWithColumns,
  };
}

function columnMetric(rule: string, title: string, help: string, example: string, more?: Fields): RuleEntry {
  return {
    ...keyMetric(rule, title, help, example),
    marksRows: more !== undefined,
    fields: { ...ONE_COLUMN, ...thresholdFields(example), ...more },
    validate: (values) => [...columnFaults(values, 'column'), ...thresholdFaults(values)],
  };
}

function invalidMetric(rule: string, title: string, help: string, example: string): RuleEntry {
  const metric = columnMetric(rule, title, help, example, { ...VALIDITY, ...MISSING });
  return {
    ...metric,
    validate: (values) => [
      ...(metric.validate?.(values) ?? []),
      ...numberFaults(values, 'valid_min', 'valid_max'),
      ...(Object.keys(VALIDITY).some((key) => !isBlank(values[key]))
        ? []
        : [missing(['valid_values'], 'Say what is valid: values, a format, a pattern, bounds or a length.')]),
    ],
  };
}

export const METRICS: readonly RuleEntry[] = [
  columnMetric('missing_count', 'Missing count', 'How many values are missing.', '= 0', MISSING),
  columnMetric(
    'missing_percent',
    'Missing percent',
    'What share of the values is missing, from 0 to 100.',
    '< 5%',
    MISSING,
  ),
  invalidMetric('invalid_count', 'Invalid count', 'How many values are present and not valid.', '= 0'),
  invalidMetric('invalid_percent', 'Invalid percent', 'What share of the rows has a value that is not valid.', '< 1%'),
  keyMetric('duplicate_count', 'Duplicate count', 'The rows minus the distinct keys.', '= 0'),
  keyMetric('duplicate_percent', 'Duplicate percent', 'What share of the rows repeats an earlier key.', '< 1%'),
  keyMetric('distinct_count', 'Distinct count', 'How many different keys there are. NULL is a value.', '> 10'),
  columnMetric('min', 'Minimum', 'The lowest number.', '>= 0'),
  columnMetric('max', 'Maximum', 'The highest number.', '<= 1000'),
  columnMetric('avg', 'Average', 'The mean of the numbers.', 'between 10 and 90'),
  columnMetric('mean', 'Mean', 'The same as avg.', 'between 10 and 90'),
  columnMetric('sum', 'Sum', 'The total of the numbers.', '> 0'),
  columnMetric('stddev', 'Standard deviation', 'The sample standard deviation of the numbers.', '< 50'),
  columnMetric(
    'freshness',
    'Freshness',
    'The time since the latest date, timestamp or number of seconds since 1970. Units: s, m, h, d, w.',
    '< 1d',
  ),
];
