import { asList, asObject, asText, type JsonObject } from '../../syntax/json';
import { call, list, literal, type Python } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Fields, Shape } from '../../metamodel/field';
import { BOOLEAN, choiceOf, COLUMN_OR_FIELD, COUNT, listOf, NUMBER, TRANSFORM } from '../../metamodel/shapes';

const TYPE: Shape = {
  kind: 'choice',
  values: {
    string: 'Any value.',
    number: 'A number, or text that reads as one.',
    boolean: 'true or false.',
    date: 'A real day of the calendar.',
    uuid: 'Hexadecimal groups of 8-4-4-4-12.',
  },
};

const ON_ERROR: Shape = {
  kind: 'choice',
  values: {
    drop: 'Remove the rows that break a rule, and keep the rest.',
    ignore: 'Count them, and pass every row on.',
    fail: 'Fail the run before anything is written.',
  },
};

const FIELD_RULE: Fields = {
  field: { label: 'Column', help: 'The column to check.', shape: COLUMN_OR_FIELD, required: true },
  type: { label: 'Type', help: 'What its values must read as.', shape: TYPE, required: true },
  required: { label: 'Required', help: 'NULL breaks the rule.', shape: BOOLEAN, default: false },
  max_length: { label: 'Longest', help: 'The most characters, of the value as text.', shape: COUNT },
  min_value: { label: 'Lowest', help: 'Of the value as a number; included.', shape: NUMBER },
  max_value: { label: 'Highest', help: 'Of the value as a number; included.', shape: NUMBER },
};

const rulesIn = (values: JsonObject): JsonObject[] => asList(values.rules).map(asObject);
const onError = (values: JsonObject): string => choiceOf(ON_ERROR, values.on_error) ?? 'drop';

export function fieldRulesPython(values: JsonObject): Python {
  const rules = rulesIn(values).map(({ field, type, ...limits }) => {
    const given = Object.fromEntries(Object.entries(limits).map(([key, value]) => [key, literal(value)]));
    return call('jg.FieldRule', [literal(field)], { type: literal(choiceOf(TYPE, type)), ...given });
  });
  return list(rules);
}

export const validateSchema: NodeEntry = {
  ...TRANSFORM,
  type: 'validate_schema',
  title: 'Validate schema',
  icon: 'verified',
  help: 'Checks each row’s types, required values and limits, and counts the rows that break them. It goes anywhere.',
  outputs: [{ label: 'Output' }, { port: 'invalid', label: 'Invalid', help: 'The rows that break a rule.' }],
  inspectsRows: true,
  dropsInvalidRows: (values) => onError(values) === 'drop',
  fields: () => ({
    rules: {
      label: 'Rules',
      help: 'One for each column.',
      shape: listOf({ kind: 'record', fields: () => FIELD_RULE }),
      required: true,
    },
    on_error: { label: 'Rows that break a rule', help: 'What happens to them.', shape: ON_ERROR, default: 'drop' },
  }),
  summary: (values) =>
    [
      onError(values),
      rulesIn(values)
        .map(({ field }) => asText(field))
        .join(', '),
    ]
      .filter(Boolean)
      .join(': '),
  python(values, writer) {
    if (writer.isInspecting && onError(values) !== 'drop' && !writer.usesPort('invalid')) return;
    writer.assignPorts(
      call('jg.validate_schema', [writer.node, writer.input, fieldRulesPython(values)], {
        on_error: literal(onError(values)),
        counted: writer.isInspecting ? 'False' : undefined,
      }),
    );
  },
};
