/** The reference pages are written from the catalog. Update them with `npx vitest run --project unit -u`. */
import { expect, test } from 'vitest';
import { createProgram } from '../../cli/program';
import { ENTRIES, fieldsOf, JOB_FIELDS, SECTIONS } from '../../core/catalog/catalog';
import type { Field, Fields, Shape } from '../../core/metamodel/field';
import { ruleFields, RULES } from '../../core/catalog/rules/rules';
import { ALERT_FIELDS } from '../../core/pipeline/model/alerts';
import { PIPELINE_FIELDS, STEP_TYPES, stepFields } from '../../core/pipeline/model/fields';

const LONG_CHOICE = 16;

function describeShape(shape: Shape, depth = 0): string {
  switch (shape.kind) {
    case 'sql':
      return `SQL ${shape.grammar.replace('-', ' ')}`;
    case 'choice':
      return Object.keys(shape.values).length > LONG_CHOICE ? 'name' : 'choice';
    case 'list':
      return `list of ${describeShape(shape.item, depth + 1)}`;
    case 'map':
      return depth > 0 ? 'map' : `map to ${describeShape(shape.value, depth + 1)}`;
    case 'record':
      return 'object';
    case 'either':
      return depth > 0 && shape.shapes.length > 2
        ? 'value'
        : shape.shapes.map((each) => describeShape(each, depth)).join(', or ');
    default:
      return shape.kind;
  }
}

const within = (shape: Shape): Shape[] =>
  shape.kind === 'either'
    ? shape.shapes.flatMap(within)
    : shape.kind === 'list'
      ? within(shape.item)
      : shape.kind === 'map'
        ? [shape.value]
        : [shape];

function rows(key: string, field: Field, nested: boolean): string[] {
  const shapes = within(field.shape);
  const choices = shapes.flatMap((shape) => (shape.kind === 'choice' ? Object.entries(shape.values) : []));
  const listed = choices.length > LONG_CHOICE ? [] : choices.map(([value, help]) => `<br>\`${value}\`: ${help}`);
  const fallback = field.required
    ? 'required'
    : field.default === undefined
      ? ''
      : `\`${JSON.stringify(field.default)}\``;
  const own = `| \`${key}\` | ${describeShape(field.shape)} | ${fallback} | ${(field.help + listed.join('')).replaceAll('|', '\\|')} |`;
  const members = shapes.flatMap((shape) =>
    shape.kind === 'record' && !nested && !/^(output|targets|transformations)$/.test(key)
      ? Object.entries(shape.fields({}))
      : [],
  );
  return [own, ...members.flatMap(([name, member]) => rows(`${key} › ${name}`, member, true))];
}

function table(fields: Fields): string {
  const lines = Object.entries(fields).flatMap(([key, field]) => rows(key, field, false));
  return lines.length > 0
    ? ['| Field | Takes | Default | Meaning |', '|---|---|---|---|', ...lines].join('\n')
    : 'It has no fields of its own.';
}

const without = (fields: Fields, others: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !(key in others)));

const page = (...parts: string[]): string => `${parts.join('\n\n')}\n`;

test('the node reference', async () => {
  const sections = Object.entries(SECTIONS).flatMap(([section, title]) => [
    `## ${title}`,
    ...ENTRIES.filter((entry) => entry.section === section).flatMap((entry) => [
      `### \`${entry.type}\``,
      entry.help,
      table(entry.fields({})),
    ]),
  ]);
  const shared = without(fieldsOf({ type: 'concat' }), ENTRIES.find(({ type }) => type === 'concat')?.fields({}) ?? {});
  await expect(
    page(
      '# Node reference',
      'See also the [job file](../job-format.md), the [rules](rules.md) and the [formats](formats.md).',
      '## The job',
      table(JOB_FIELDS),
      '## Fields that nodes share',
      'Transformations take `skip_if_false`. They and rules take `muted`.',
      table(shared),
      ...sections,
    ),
  ).toMatchFileSnapshot('../../docs/reference/nodes.md');
});

test('the rule reference', async () => {
  const rules = RULES.flatMap(({ rule, help, marksRows, fields }) => [
    `## \`${rule}\``,
    help + (marksRows ? ' Its rows go to the quarantine.' : ''),
    table(fields),
  ]);
  await expect(
    page(
      '# Rule reference',
      'A rule is a `rule` node, or an entry in a `quality_gate`. It never changes a row, and never crashes on a bad value: it counts it.',
      'A threshold is text: an operator (`>`, `>=`, `<`, `<=`, `=`, `!=`) and a number, `between A and B`, `not between A and B`, or a number alone. A number may end in `%`, or in `s`, `m`, `h`, `d` or `w` for a time.',
      table(ruleFields({})),
      ...rules,
    ),
  ).toMatchFileSnapshot('../../docs/reference/rules.md');
});

test('the pipeline reference', async () => {
  const steps = Object.entries(STEP_TYPES).flatMap(([type, { help }]) => [
    `## \`${type}\``,
    help,
    table(without(stepFields({ type }), stepFields({}))),
  ]);
  await expect(
    page(
      '# Pipeline reference',
      'See also [Pipelines](../pipelines.md).',
      table(PIPELINE_FIELDS),
      '## `alerts`',
      table(ALERT_FIELDS),
      '## Fields that steps share',
      table(stepFields({})),
      ...steps,
    ),
  ).toMatchFileSnapshot('../../docs/reference/pipelines.md');
});

test('the command reference', async () => {
  const commands = createProgram().commands.flatMap((command) => [
    `## \`${command.name()}\``,
    `\`\`\`\n${command.configureHelp({ helpWidth: 100 }).helpOption(false).helpInformation()}\`\`\``,
  ]);
  await expect(
    page('# Command reference', 'See also [The command line](../command-line.md).', ...commands),
  ).toMatchFileSnapshot('../../docs/reference/commands.md');
});
