import type { FieldFault, NodeEntry } from '../../metamodel/entry';
import {
  BOOLEAN,
  either,
  FILLED_TEXT,
  invalid,
  isBlank,
  listOf,
  mapOf,
  NAMED_INPUTS,
  namedInputs,
  NUMBER,
  SCALAR,
  sql,
  TEXT,
  TRANSFORM,
} from '../../metamodel/shapes';
import { nameOfHandle } from '../../model/links';
import { asObject, asText, type JsonObject } from '../../syntax/json';
import { call, dictionary, literal, type Python } from '../../syntax/python';

const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}_]*$/u;

const hasLinks = (values: JsonObject): boolean => !isBlank(values.input) || !isBlank(values.inputs);

export const pythonTransform: NodeEntry = {
  ...TRANSFORM,
  type: 'python',
  title: 'Python',
  icon: 'symbol-method',
  help: 'Calls a function of yours that returns a DataFrame. It gets the input, or with no input the Spark session.',
  inputs: (values) => [{ handle: 'input', label: 'Input', need: 'optional' }, ...namedInputs(values)],
  fields: (values) => ({
    file: {
      label: 'File',
      help: 'A Python file, which may import others from its folder.',
      shape: { kind: 'text', role: 'path' },
      example: 'steps.py',
      required: true,
    },
    function: {
      label: 'Function',
      help: 'A function of that file.',
      shape: { kind: 'text', role: 'function' },
      example: 'add_totals',
      required: true,
    },
    args: {
      label: 'Arguments',
      help: 'Values to pass by name. One that is exactly a placeholder keeps its type.',
      shape: mapOf(
        { kind: 'text', role: 'argument' },
        either(FILLED_TEXT, NUMBER, BOOLEAN, listOf(SCALAR), mapOf(TEXT, SCALAR)),
      ),
    },
    inputs: {
      label: 'Named inputs',
      help: 'More DataFrames to pass by name: the name of each, and the link to its rows.',
      shape: NAMED_INPUTS,
    },
    schema: {
      label: 'Schema',
      help: 'The columns that go on, and their types. Without it they are known after a preview.',
      shape: sql('schema'),
      example: 'id INT, name STRING',
    },
    allow_empty: {
      label: 'Allow empty',
      help: 'With no input: lets a run in which it gives no rows replace existing data.',
      shape: BOOLEAN,
      default: false,
      inactive: hasLinks(values),
      advanced: true,
    },
  }),
  summary: ({ file, function: name }) => (name ? `${asText(name)}() in ${asText(file)}` : asText(file)),
  validate: pythonFaults,
  columns: () => [{ kind: 'read' }],
  mayNotRepeat: () => true,
  python(values, writer) {
    const named = [...writer.inputs].flatMap(([handle, rows]): [string, Python][] => {
      const name = nameOfHandle(handle);
      return name === undefined ? [] : [[name, rows]];
    });
    for (const [name, value] of Object.entries(asObject(values.args)))
      named.push([name, writer.argument(value ?? null)]);
    const code = [writer.pythonFiles(asText(values.file)), literal(values.file), literal(values.function)];
    writer.assign(
      call('jg.call_function', [writer.node, ...code, writer.inputs.get('input') ?? 'run.spark'], {
        named: named.length > 0 ? dictionary(named) : undefined,
        schema: isBlank(values.schema) ? undefined : literal(values.schema),
      }),
    );
  },
};

function pythonFaults(values: JsonObject): FieldFault[] {
  const faults: FieldFault[] = [];
  if (!isBlank(values.file) && !asText(values.file).endsWith('.py'))
    faults.push(invalid(['file'], 'Name a file that ends in .py.'));
  if (!isBlank(values.function) && !IDENTIFIER.test(asText(values.function)))
    faults.push(invalid(['function'], 'Write the function’s name alone, such as add_totals.'));
  for (const field of ['inputs', 'args']) {
    for (const name of Object.keys(asObject(values[field]))) {
      if (!IDENTIFIER.test(name))
        faults.push(
          invalid([field, name], 'It is passed by name, so use only letters, digits and _, with no digit first.'),
        );
      else if (field === 'args' && Object.hasOwn(asObject(values.inputs), name))
        faults.push(invalid([field, name], `An input is named ${name} too. Rename one.`));
    }
  }
  for (const key of ['skip_if_false', 'muted']) {
    if (!hasLinks(values) && !isBlank(values[key]) && (key !== 'muted' || values.muted === true))
      faults.push(invalid([key], `With no input it would have no rows to pass on. Remove "${key}".`));
  }
  return faults;
}
