import { asText, asTexts, type JsonObject } from '../../syntax/json';
import { call, type Python } from '../../syntax/python';
import type { FieldFault, NodeEntry } from '../../metamodel/entry';
import {
  COLUMNS,
  COUNT,
  either,
  FILLED_TEXT,
  invalid,
  isBlank,
  missing,
  NUMBER,
  numberFaults,
  TRANSFORM,
} from '../../metamodel/shapes';

export const sample: NodeEntry = {
  ...TRANSFORM,
  type: 'sample',
  title: 'Sample',
  icon: 'percentage',
  help: 'Keeps random rows. The same rows and seed give the same sample, however they are ordered or partitioned.',
  fields: (values) => ({
    fraction: {
      label: 'Fraction',
      help: 'Each row’s chance to be kept, from 0 to 1.',
      shape: either(NUMBER, FILLED_TEXT),
      example: '0.1',
      inactive: !isBlank(values.rows),
    },
    rows: {
      label: 'Rows',
      help: 'In place of a fraction: exactly this many rows, or all if there are fewer.',
      shape: either(COUNT, FILLED_TEXT),
      example: '1000',
      inactive: !isBlank(values.fraction),
    },
    by: {
      label: 'Keep together',
      help: 'Keeps all rows of a fraction of these keys. Two samples with one seed and fraction keep the same keys.',
      shape: COLUMNS,
    },
    seed: { label: 'Seed', help: 'Another seed gives another sample.', shape: either(COUNT, FILLED_TEXT), default: 0 },
  }),
  summary: (values) => [sizeText(values), asTexts(values.by).join(', ')].filter(Boolean).join(' of '),
  validate: (values) => [...numberFaults(values, 'fraction', 'rows'), ...sizeFaults(values)],
  python(values, writer) {
    const given = (key: string): Python | undefined =>
      isBlank(values[key]) ? undefined : writer.value(values[key] ?? null);
    writer.assign(
      call('jg.sample_rows', [writer.node, writer.input], {
        fraction: given('fraction'),
        rows: given('rows'),
        by: isBlank(values.by) ? undefined : writer.names(asTexts(values.by)),
        seed: given('seed'),
      }),
    );
  },
};

function sizeText({ fraction, rows }: JsonObject): string {
  if (typeof fraction === 'number') return `${Number((fraction * 100).toPrecision(12))}%`;
  return isBlank(rows) ? asText(fraction) : `${typeof rows === 'number' ? rows : asText(rows)} rows`;
}

function sizeFaults({ fraction, rows, by }: JsonObject): FieldFault[] {
  if (isBlank(fraction) && isBlank(rows)) return [missing(['fraction'], 'Set "fraction" or "rows".')];
  if (!isBlank(fraction) && !isBlank(rows)) return [invalid(['rows'], 'Set only one of "fraction" and "rows".')];
  if (!isBlank(rows) && !isBlank(by))
    return [invalid(['by'], 'Whole keys cannot add up to an exact number of rows. Set "fraction" in place of "rows".')];
  return typeof fraction === 'number' && (fraction < 0 || fraction > 1)
    ? [invalid(['fraction'], '"fraction" lies between 0 and 1. For 10%, write 0.1.')]
    : [];
}
