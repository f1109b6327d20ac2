import { asText, asTexts, type JsonObject } from '../../syntax/json';
import { call, literal } from '../../syntax/python';
import type { StructField } from '../../syntax/sql/data-type';
import type { NodeEntry, Reshaped } from '../../metamodel/entry';
import { COLUMNS, isBlank, POSITIVE_COUNT, TEXT, TRANSFORM } from '../../metamodel/shapes';

export const flatten: NodeEntry = {
  ...TRANSFORM,
  type: 'flatten',
  title: 'Flatten',
  icon: 'list-flat',
  help: 'Replaces a struct with a column for each of its fields, such as address_city. Arrays and maps stay whole.',
  fields: () => ({
    columns: { label: 'Columns', help: 'The structs to flatten. By default all.', shape: COLUMNS },
    separator: {
      label: 'Separator',
      help: 'Goes between a struct’s name and its field’s. Names that would clash are refused.',
      shape: TEXT,
      default: '_',
    },
    depth: { label: 'Levels', help: 'How many levels of structs to open. By default all.', shape: POSITIVE_COUNT },
  }),
  summary: (values) => asTexts(values.columns).join(', ') || 'all structs',
  columns: (values) => [{ kind: 'reshape', reshape: (input) => flattened(input, values) }],
  python: (values, writer) =>
    writer.assign(
      call('jg.flatten_structs', [writer.node, writer.input], {
        columns: isBlank(values.columns) ? undefined : writer.names(asTexts(values.columns)),
        separator: values.separator ? literal(values.separator) : undefined,
        depth: values.depth ? literal(values.depth) : undefined,
      }),
    ),
};

function flattened(input: readonly StructField[], values: JsonObject): Reshaped {
  const chosen = new Set(asTexts(values.columns).map((name) => name.toLowerCase()));
  const separator = asText(values.separator) || '_';
  let complete = true;
  const leaves = ({ name, type }: StructField, depth: number): StructField[] => {
    if (depth > 0 && (type.kind === 'unknown' || (type.kind === 'struct' && !type.complete))) complete = false;
    if (depth <= 0 || type.kind !== 'struct') return [{ name, type }];
    return type.fields.flatMap((field) => leaves({ ...field, name: name + separator + field.name }, depth - 1));
  };
  const depth = typeof values.depth === 'number' ? values.depth : Infinity;
  const columns = input.map((column) =>
    leaves(column, chosen.size === 0 || chosen.has(column.name.toLowerCase()) ? depth : 0),
  );
  return { columns, complete };
}
