/** The job language, described for a model from the catalog. */
import { ENTRIES, JOB_FIELDS } from '../catalog/catalog';
import type { Field, Fields, Shape } from '../metamodel/field';
import { FORMATS } from '../catalog/formats/formats';
import { RULES } from '../catalog/rules/rules';
import { JOB_VERSION } from '../model/job';
import { listed } from '../text/spelling';
import type { NodeEntry } from '../metamodel/entry';

const ALWAYS_DETAILED = ['csv', 'json', 'parquet', 'delta'];
const MAX_DEPTH = 3;

const GRAPH_INSTRUCTIONS = `A job is a JSON file, { "version": ${JOB_VERSION}, "name": …, "nodes": […] }, that describes an Apache Spark batch job as a graph.
- Every node has a unique "id" and a "type". "input" is the link to the rows that it takes; join, union and concat also take "with", the link to a second input. Any node may have "label" and "comment". A step may have "muted" and "skip_if_false".
- A link is a node's id, or id.port for one of its ports below, such as "ok.invalid". A job is any graph without cycles, with any number of sources and destinations. Every node's rows must reach a destination. A node may feed several.
- A "rule" node reports, a "check" routes and a "quality_gate" blocks; each goes anywhere. To set bad rows aside and go on with the good ones, use a check, and link a destination to its port "invalid".
- report, quarantine_valid and quarantine_invalid take no links, and come at most once each. A quarantine only copies rows, and needs the job's rule nodes in one unbroken run.
- A query sees only its input and the views in its "inputs".
- Expressions are Spark SQL in ANSI mode, with text in single quotes and odd names in backticks.
- {name} is a parameter, declared in "params". {{name}} is the list of values that an earlier collect published. Both are filled in as values: write day >= {day} and id IN ({{ids}}).
- A password or token is written \${env:NAME}, never in plain text. Relative paths start at the job file's folder.
- Unknown keys are errors. * marks a required field.`;

/** `mentions` is any text: the formats that it names get their options listed. */
export function catalogGuide(mentions: string): string {
  const lower = mentions.toLowerCase();
  return [
    '# The Jobgraph job language',
    GRAPH_INSTRUCTIONS,
    '## Top-level settings',
    fieldLines(JOB_FIELDS),
    '## Node types',
    ...ENTRIES.map((entry) =>
      `### ${entry.type}\n${entry.help}${portLines(entry)}\n${fieldLines(entry.fields({ type: entry.type }))}`.trim(),
    ),
    '## Rules\nThe "rule" of a rule node, or of an entry of a check or a quality_gate, with the fields that it adds.',
    ...RULES.map(({ rule, help, fields }) => `- ${rule}: ${help} ${inline(fields, 1)}`),
    '## Formats',
    ...FORMATS.map(({ format, help, modes, pathExample, readOptions, writeOptions }) => {
      const head = `- ${format}: ${help} Path such as ${pathExample}. Modes: ${listed(modes, 'and') || 'none'}.`;
      const isDetailed = ALWAYS_DETAILED.includes(format) || lower.includes(format.replace(/ql$/, ''));
      return isDetailed
        ? `${head} Read options: ${optionNames(readOptions)}. Write options: ${optionNames(writeOptions)}.`
        : head;
    }),
  ].join('\n\n');
}

const portLines = ({ outputs }: NodeEntry): string =>
  outputs.map(({ port, help }) => (port ? `\nPort ${port}: ${help}` : '')).join('');

const optionNames = (options: Fields): string => Object.keys(options).join(', ') || 'none';

function fieldLines(fields: Fields): string {
  const line = ([key, field]: [string, Field]): string => {
    const preset = field.default === undefined ? '' : ` Default ${JSON.stringify(field.default)}.`;
    const example = field.example === undefined ? '' : ` E.g. ${field.example}`;
    return `- ${key}${field.required ? '*' : ''} (${shapeText(key, field.shape, 0)}): ${field.help}${preset}${example}`;
  };
  return Object.entries(fields).map(line).join('\n');
}

function inline(fields: Fields, depth: number): string {
  const members = Object.entries(fields)
    .filter(([, field]) => !field.inactive && !field.isAlternative)
    .map(
      ([key, { required, shape, example }]) =>
        `${key}${required ? '*' : ''}: ${shapeText(key, shape, depth + 1)}${example ? ` e.g. ${example}` : ''}`,
    );
  return `{ ${members.join('; ')} }`;
}

function shapeText(key: string, shape: Shape, depth: number): string {
  switch (shape.kind) {
    case 'text':
      return shape.role === undefined || shape.role === 'prose' ? 'text' : `${shape.role} text`;
    case 'column':
      return 'column name';
    case 'sql':
      return `SQL ${shape.grammar}`;
    case 'choice':
      return key === 'format' || key === 'rule' ? `one of the ${key}s below` : Object.keys(shape.values).join(' | ');
    case 'list':
      return `[${shapeText(key, shape.item, depth)}]`;
    case 'map':
      return depth > MAX_DEPTH
        ? 'object'
        : `{ ${shapeText(key, shape.key, depth)}: ${shapeText(key, shape.value, depth + 2)} }`;
    case 'record':
      return depth > MAX_DEPTH ? 'object' : inline(shape.fields({}), depth + 1);
    case 'either':
      return shape.shapes.map((option) => shapeText(key, option, depth)).join(' or ');
    default:
      return shape.kind;
  }
}
