import { asText, asTexts, type JsonObject } from '../../syntax/json';
import type { FieldFault } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import { COLUMN_OR_FIELD, either, isBlank, listOf, missing, orParam } from '../../metamodel/shapes';

const ONE_OR_MORE = either(listOf(COLUMN_OR_FIELD), COLUMN_OR_FIELD);
const KEY_COLUMN = orParam(COLUMN_OR_FIELD);

/** The columns that a rule checks. `columns` wins over `column`. */
export function ruleColumns(values: JsonObject): string[] {
  const named = isBlank(values.columns) ? values.column : values.columns;
  return Array.isArray(named) ? asTexts(named) : [asText(named)].filter(Boolean);
}

export const codeWithColumns = (values: JsonObject): string =>
  asText(values.rule) + (ruleColumns(values).length > 0 ? `(${ruleColumns(values).join(',')})` : '');

export const severalColumns = (help: string): Fields => ({
  columns: { label: 'Columns', help, shape: either(listOf(KEY_COLUMN), KEY_COLUMN) },
  column: { label: 'Column', help: 'One column, in place of a list.', shape: KEY_COLUMN, isAlternative: true },
});

export const ONE_COLUMN: Fields = {
  column: { label: 'Column', help: 'The column to check.', shape: COLUMN_OR_FIELD },
  columns: {
    label: 'Columns',
    help: 'A list of one, in place of the column.',
    shape: ONE_OR_MORE,
    isAlternative: true,
  },
};

export function columnFaults(values: JsonObject, key: 'column' | 'columns'): FieldFault[] {
  const count = ruleColumns(values).length;
  if (count === 0) return [missing([key], `Name the ${key} to check.`)];
  if (key === 'columns' || count === 1) return [];
  return [
    { code: 'invalid-value', path: ['columns'], message: 'This rule checks one column. For several, use "targets".' },
  ];
}
