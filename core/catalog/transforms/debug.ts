import { asList, asObject, asTexts, type JsonObject } from '../../syntax/json';
import { call, literal, type Python } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Fields, Shape } from '../../metamodel/field';
import { BOOLEAN, choiceOf, COUNT, either, faultsUnder, listOf, TRANSFORM } from '../../metamodel/shapes';
import { ROW_TRANSFORMS } from './row-transforms';

const ACTION: Shape = {
  kind: 'choice',
  values: {
    show: 'The first rows.',
    print_schema: 'The schema, as a tree.',
    count: 'The number of rows.',
    explain: 'Spark’s plan.',
    pushdown: 'The filters and columns that each source applies as it reads.',
    columns: 'The column names.',
    dtypes: 'The column names and types.',
  },
  aliases: { printschema: 'print_schema', 'print-schema': 'print_schema' },
};
const DEFAULT_ACTIONS = ['show', 'print_schema'];

const TRANSFORM_TYPE: Shape = {
  kind: 'choice',
  values: Object.fromEntries(ROW_TRANSFORMS.map(({ type, help }) => [type, help])),
};

const transformOf = (values: JsonObject): NodeEntry | undefined =>
  ROW_TRANSFORMS.find(({ type }) => type === values.type);

function displayTransformFields(values: JsonObject): Fields {
  // It has the debug node's rows, and no links of its own.
  const { inputs, ...own } = transformOf(values)?.fields(values) ?? {};
  return { type: { label: 'Step', help: 'What it does.', shape: TRANSFORM_TYPE, required: true }, ...own };
}

export const debug: NodeEntry = {
  ...TRANSFORM,
  type: 'debug',
  title: 'Debug',
  icon: 'bug',
  help: 'Prints rows, the schema or the plan during a run. Its rows pass unchanged.',
  fields: () => ({
    actions: { label: 'Show', help: 'What to print, in order.', shape: listOf(ACTION), default: DEFAULT_ACTIONS },
    show_rows: { label: 'Rows', help: 'How many rows to show.', shape: COUNT, default: 20 },
    truncate: {
      label: 'Truncate',
      help: 'Cuts long values to 20 characters, or to the number given.',
      shape: either(BOOLEAN, COUNT),
      default: true,
      advanced: true,
    },
    vertical: { label: 'Vertical', help: 'Shows one value a line.', shape: BOOLEAN, default: false, advanced: true },
    extended: {
      label: 'Whole plan',
      help: 'Explains the logical plans too.',
      shape: BOOLEAN,
      default: false,
      advanced: true,
    },
    transformations: {
      label: 'Steps for display',
      help: 'Steps applied to what is printed, and to nothing else.',
      shape: listOf({ kind: 'record', fields: displayTransformFields }),
      advanced: true,
    },
  }),
  summary: (values) => (values.actions ? asTexts(values.actions) : DEFAULT_ACTIONS).join(', '),
  validate: (values) =>
    asList(values.transformations).flatMap((transform, index) =>
      faultsUnder(['transformations', index], transformOf(asObject(transform))?.validate?.(asObject(transform)) ?? []),
    ),
  python(values, writer) {
    if (writer.isInspecting) return;
    const shown = writer.aside(['transformations'], asList(values.transformations).map(asObject));
    const given = (key: string): Python | undefined => (values[key] === undefined ? undefined : literal(values[key]));
    const actions = values.actions
      ? asList(values.actions).map((action) => choiceOf(ACTION, action) ?? '')
      : DEFAULT_ACTIONS;
    const settings = Object.fromEntries(
      ['label', 'show_rows', 'truncate', 'vertical', 'extended'].map((key) => [key, given(key)]),
    );
    writer.statement(call('jg.debug_rows', [writer.node, shown, literal(actions)], settings));
  },
};
