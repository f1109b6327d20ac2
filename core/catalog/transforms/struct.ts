import { asObject, asText, isObject, type JsonObject, type JsonPath } from '../../syntax/json';
import type { NodeWriter } from '../../metamodel/node-writer';
import { call, chain, literal, type Python } from '../../syntax/python';
import type { FieldFault, NodeEntry } from '../../metamodel/entry';
import type { Shape } from '../../metamodel/field';
import { either, invalid, orderedMapOf, NEW_COLUMN, sql, TRANSFORM, TEXT } from '../../metamodel/shapes';

const MAX_NESTED_MAPS = 6;

interface Leaf {
  text: string;
  path: JsonPath;
}

type Members = Map<string, Leaf | Members>;

const fieldsShape = (depth: number): Shape =>
  orderedMapOf(TEXT, depth > 1 ? either(sql('expression'), fieldsShape(depth - 1)) : sql('expression'));

/** Dotted keys and nested maps as one tree. Keys that clash go into `faults`. */
function nest(
  fields: JsonObject,
  faults: FieldFault[] = [],
  path: JsonPath = ['fields'],
  root: Members = new Map(),
): Members {
  for (const [key, value] of Object.entries(fields)) {
    const names = key.split('.');
    const leaf = isObject(value) ? undefined : names.pop();
    let parent: Leaf | Members = root;
    for (const name of names) {
      if (!(parent instanceof Map)) break;
      if (!parent.has(name)) parent.set(name, new Map());
      parent = parent.get(name) ?? parent;
    }
    if (!(parent instanceof Map) || (leaf !== undefined && parent.has(leaf))) {
      faults.push(invalid([...path, key], `"${key}" clashes with another field of the struct. Rename one of them.`));
    } else if (leaf === undefined) nest(asObject(value), faults, [...path, key], parent);
    else parent.set(leaf, { text: asText(value), path: [...path, key] });
  }
  return root;
}

function structPython(members: Members, writer: NodeWriter): Python {
  const fields = [...members].map(([name, member]) =>
    chain(
      member instanceof Map ? structPython(member, writer) : writer.expression(member.path, writer.sql(member.text)),
      call('.alias', [literal(name)]),
    ),
  );
  return call('F.struct', fields);
}

const expressionsIn = (members: Members): string[] =>
  [...members.values()].flatMap((member) => (member instanceof Map ? expressionsIn(member) : [member.text]));

export const struct: NodeEntry = {
  ...TRANSFORM,
  type: 'struct',
  title: 'Build struct',
  icon: 'json',
  help: 'Adds a column that holds nested fields.',
  fields: () => ({
    column: { label: 'Column', help: 'The name of the column.', shape: NEW_COLUMN, example: 'address', required: true },
    fields: {
      label: 'Fields',
      help: 'Each field’s name and expression. A name with dots, such as geo.lat, nests.',
      shape: fieldsShape(MAX_NESTED_MAPS),
      required: true,
    },
  }),
  summary: (values) =>
    values.column ? `${asText(values.column)} { ${Object.keys(asObject(values.fields)).join(', ')} }` : '',
  validate(values) {
    const faults: FieldFault[] = [];
    nest(asObject(values.fields), faults);
    return faults;
  },
  columns: (values) => [{ kind: 'set', name: asText(values.column), at: ['column'] }],
  edits(values, writer) {
    const members = nest(asObject(values.fields));
    const value = structPython(members, writer);
    return [{ kind: 'set', name: asText(values.column), value, sql: expressionsIn(members).join(', ') }];
  },
};
