/** One new column of the window transform. */
import { asText, type JsonObject } from '../../syntax/json';
import { call, literal, type Python } from '../../syntax/python';
import { simpleType, UNKNOWN, type DataType } from '../../syntax/sql/data-type';
import type { Fields, Shape } from '../../metamodel/field';
import { choiceOf, COLUMN, POSITIVE_COUNT } from '../../metamodel/shapes';

type Argument = 'column' | 'offset' | 'buckets' | 'frame';

interface WindowFunction {
  help: string;
  takes: Argument[];
  /** From the type of its column. */
  type(of: DataType): DataType;
}

const always = (name: string) => (): DataType => simpleType(name);
const same = (type: DataType): DataType => type;

function ofNumbers(whole: string): (of: DataType) => DataType {
  return (of) => {
    const name = of.kind === 'simple' ? of.name : '';
    if (/^(tiny|small|big)?int$/.test(name)) return simpleType(whole);
    return name === 'float' || name === 'double' ? simpleType('double') : UNKNOWN;
  };
}

const FUNCTIONS: Record<string, WindowFunction> = {
  row_number: { help: '1, 2, 3, 4, also where rows tie.', takes: [], type: always('int') },
  rank: { help: 'Rows that tie share a place: 1, 2, 2, 4.', takes: [], type: always('int') },
  dense_rank: { help: 'A rank without gaps: 1, 2, 2, 3.', takes: [], type: always('int') },
  percent_rank: { help: 'The rank, from 0 to 1.', takes: [], type: always('double') },
  ntile: { help: 'Which of some equal buckets the row is in, from 1.', takes: ['buckets'], type: always('int') },
  lag: { help: 'The value in an earlier row.', takes: ['column', 'offset'], type: same },
  lead: { help: 'The value in a later row.', takes: ['column', 'offset'], type: same },
  first: { help: 'The value in the group’s first row.', takes: ['column'], type: same },
  last: { help: 'The value in the group’s last row.', takes: ['column'], type: same },
  fill_down: { help: 'The latest value so far that is not NULL.', takes: ['column'], type: same },
  sum: { help: 'A total: running, moving or of the group.', takes: ['column', 'frame'], type: ofNumbers('bigint') },
  avg: { help: 'An average: running, moving or of the group.', takes: ['column', 'frame'], type: ofNumbers('double') },
  min: { help: 'The lowest value.', takes: ['column', 'frame'], type: same },
  max: { help: 'The highest value.', takes: ['column', 'frame'], type: same },
  count: { help: 'How many rows, or how many values of a column.', takes: ['column', 'frame'], type: always('bigint') },
};

const FUNCTION: Shape = {
  kind: 'choice',
  values: Object.fromEntries(Object.entries(FUNCTIONS).map(([name, { help }]) => [name, help])),
};

const FRAME: Shape = {
  kind: 'choice',
  values: {
    running: 'From the group’s first row to this one.',
    moving_rows: 'The last `size` rows, with this one.',
    moving_days: 'The last `size` calendar days, with all of this row’s day.',
    group: 'All rows of the group.',
  },
};

export const functionName = (values: JsonObject): string => choiceOf(FUNCTION, values.function) ?? '';

export const frameOf = (values: JsonObject): string | undefined =>
  FUNCTIONS[functionName(values)]?.takes.includes('frame') ? (choiceOf(FRAME, values.frame) ?? '') : undefined;

export const resultType = (values: JsonObject, of: DataType): DataType =>
  FUNCTIONS[functionName(values)]?.type(of) ?? UNKNOWN;

export function functionFields(values: JsonObject): Fields {
  const name = functionName(values);
  const takes = (argument: Argument): boolean => FUNCTIONS[name]?.takes.includes(argument) ?? false;
  const neededIf = (isNeeded: boolean) => ({ required: isNeeded, inactive: !isNeeded });
  return {
    function: { label: 'Function', help: 'What to compute.', shape: FUNCTION, required: true },
    column: {
      label: 'Of column',
      help: 'The input column whose values it takes.',
      shape: COLUMN,
      ...(name !== 'count' && neededIf(takes('column'))),
    },
    frame: { label: 'Over', help: 'Which rows count.', shape: FRAME, ...neededIf(takes('frame')) },
    size: {
      label: 'Size',
      help: 'How many rows or days. At a group’s start there are fewer.',
      shape: POSITIVE_COUNT,
      example: '7',
      ...neededIf(frameOf(values)?.startsWith('moving') ?? false),
    },
    offset: {
      label: 'Rows away',
      help: 'How far to look. Beyond the group it gives NULL.',
      shape: POSITIVE_COUNT,
      default: 1,
      inactive: !takes('offset'),
    },
    buckets: {
      label: 'Buckets',
      help: 'How many: 4 gives quartiles.',
      shape: POSITIVE_COUNT,
      ...neededIf(takes('buckets')),
    },
  };
}

export function functionPython(values: JsonObject): Python {
  const fields = functionFields(values);
  const given = (key: string): Python | undefined =>
    values[key] && !fields[key]?.inactive ? literal(key === 'frame' ? frameOf(values) : values[key]) : undefined;
  const named = Object.fromEntries(['column', 'frame', 'size', 'offset', 'buckets'].map((key) => [key, given(key)]));
  return call('jg.WindowFunction', [literal(functionName(values))], named);
}

export const functionSummary = (values: JsonObject): string => `${functionName(values)}(${asText(values.column)})`;
