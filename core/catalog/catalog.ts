import { asText, type JsonObject } from '../syntax/json';
import { destination } from './io/destination';
import type { NodeEntry, PaletteItem, Section } from '../metamodel/entry';
import type { Fields, Shape } from '../metamodel/field';
import { note } from './note';
import { qualityGate } from './quality/quality-gate';
import { quarantineInvalid, quarantineValid, report } from './quality/quality-destinations';
import { rule } from './quality/rule';
import { validateSchema } from './quality/validate-schema';
import { ruleOf, RULES } from './rules/rules';
import { BOOLEAN, either, LINK, PROSE, sql, TEXT } from '../metamodel/shapes';
import { source } from './io/source';
import { TRANSFORMS } from './transforms/transforms';
import { check } from './quality/check';

export { JOB_FIELDS } from './job-fields';

export const ENTRIES: readonly NodeEntry[] = [
  source,
  ...TRANSFORMS,
  check,
  validateSchema,
  qualityGate,
  rule,
  report,
  quarantineValid,
  quarantineInvalid,
  destination,
  note,
];

export const SECTIONS: Record<Section, string> = {
  sources: 'Sources',
  transformations: 'Transformations',
  rules: 'Rules',
  quality: 'Quality',
  destinations: 'Destinations',
  note: 'Note',
};

const BY_TYPE = new Map(ENTRIES.map((entry) => [entry.type, entry]));

export function entryOf(type: string): NodeEntry | undefined {
  return BY_TYPE.get(type);
}

/** The keys that the graph itself is made of. Forms leave them out. */
export const STRUCTURE_KEYS: readonly string[] = ['id', 'type', 'input', 'with'];

const NODE_ID: Shape = { kind: 'text', role: 'node-id' };
const TYPE: Shape = { kind: 'choice', values: Object.fromEntries(ENTRIES.map((entry) => [entry.type, entry.help])) };

const IDENTITY: Fields = {
  id: { label: 'Id', help: 'Names the node in links, in runs and in the script.', shape: NODE_ID, required: true },
  type: { label: 'Type', help: 'What the node does.', shape: TYPE, required: true },
};
const INPUT: Fields = {
  input: { label: 'Input', help: 'The node whose rows it takes: its id, or id.port.', shape: LINK },
};
const WITH: Fields = {
  with: { label: 'With', help: 'The node that gives its second input: its id, or id.port.', shape: LINK },
};
const SKIP: Fields = {
  skip_if_false: {
    label: 'Run only if',
    help: 'One placeholder, which skips the step on false, 0, empty text or an empty list; or SQL that gives a boolean.',
    shape: either(sql('constant'), BOOLEAN),
    example: '{full_load}',
    advanced: true,
  },
};
const MUTED: Fields = {
  muted: {
    label: 'Muted',
    help: 'Keeps it in the file and out of runs.',
    shape: BOOLEAN,
    default: false,
    advanced: true,
  },
};
const WORDS: Fields = {
  label: { label: 'Label', help: 'Its title on the canvas.', shape: TEXT, advanced: true },
  comment: { label: 'Comment', help: 'Why it is there. It goes into the script too.', shape: PROSE, advanced: true },
};

export function canBeMuted(entry: NodeEntry): boolean {
  return entry.section === 'transformations' || entry.section === 'rules';
}

/** Every key that a node with these values may have. */
export function fieldsOf(values: JsonObject): Fields {
  const entry = entryOf(asText(values.type));
  if (!entry) return { ...IDENTITY, ...INPUT, ...WITH, ...WORDS };
  const handles = entry.inputs(values).map(({ handle }) => handle);
  return {
    ...IDENTITY,
    ...(handles.includes('input') && INPUT),
    ...((handles.includes('with') || handles.includes('with.0')) && WITH),
    ...entry.fields(values),
    ...(entry.section === 'transformations' && SKIP),
    ...(canBeMuted(entry) && MUTED),
    ...WORDS,
  };
}

/** What kind of node it is, in words: a rule goes by its rule. */
export function titleOf(values: JsonObject): string {
  const ruleTitle = values.type === 'rule' ? ruleOf(values)?.title : undefined;
  return ruleTitle ?? entryOf(asText(values.type))?.title ?? asText(values.type);
}

function item(entry: NodeEntry, overrides: Partial<PaletteItem> = {}): PaletteItem {
  const { type, title, section, icon, help } = entry;
  return { key: type, title, section, icon, help, values: { type }, idStem: type, ...overrides };
}

function formatItem(entry: NodeEntry, format: string, name: string): PaletteItem {
  const verb = entry === source ? 'Read' : 'Write';
  return item(entry, {
    key: `${entry.type}:${format}`,
    title: `${verb} ${name}`,
    values: { type: entry.type, format },
  });
}

const COMMON_FORMATS = { csv: 'CSV', json: 'JSON', parquet: 'Parquet', delta: 'Delta', postgresql: 'PostgreSQL' };

function itemsOf(entry: NodeEntry): PaletteItem[] {
  if (entry === source || entry === destination) {
    const common = Object.entries(COMMON_FORMATS).map(([format, name]) => formatItem(entry, format, name));
    return [...common, item(entry, { title: `Other ${entry.type}` })];
  }
  if (entry.section === 'quality') return [item(entry, { values: { type: entry.type, format: 'json' } })];
  if (entry !== rule) return [item(entry)];
  return RULES.filter(({ rule: name }) => name !== 'mean').map(({ rule: name, title, help }) =>
    item(entry, { key: `rule:${name}`, title, help, values: { type: 'rule', rule: name }, idStem: name }),
  );
}

/** They lead their section, which is longer than the palette is tall. */
const MOST_USED = ['filter', 'select', 'with_column', 'check', 'join', 'group_by', 'sql'];

const rankOf = ({ type, section }: NodeEntry): number =>
  section === 'sources' ? -1 : MOST_USED.includes(type) ? MOST_USED.indexOf(type) : MOST_USED.length;

export const PALETTE: readonly PaletteItem[] = ENTRIES.toSorted((a, b) => rankOf(a) - rankOf(b)).flatMap(itemsOf);
