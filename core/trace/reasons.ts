/** Puts into words what the runtime found that a node did to traced rows. */
import * as z from 'zod';
import { joinKeys } from '../catalog/transforms/join';
import type { JobNode } from '../model/job';
import { table, type Table } from '../run/events';
import { counted } from '../run/wording';
import { asText, asTexts, type Json } from '../syntax/json';
import { listed } from '../text/spelling';
import { conjuncts } from '../syntax/sql/condition-text';
import { soleCondition } from './sql';

export type TraceEffect = 'dropped' | 'multiplied' | 'merged' | 'reduced' | 'inferred' | 'lost' | 'note';

export interface TraceReason {
  effect: TraceEffect;
  /** How many traced rows it is about. */
  rows: number;
  /** A sentence that holds no value from the data. */
  message: string;
  /** The condition, the rule or the key, in a few words. */
  brief: string;
  /** The values that decided, for a few of the rows; or the columns by which rows were inferred. */
  examples: string[];
}

// prettier-ignore
const CAUSES = [
  'false', 'null', 'rule', 'unmatched', 'padded', 'matched', 'matches', 'looked up', 'merged', 'superseded', 'tie',
  'empty', 'items', 'fewer', 'more', 'inferred', 'lookalike', 'lost',
] as const;

export const finding = z.object({
  cause: z.enum(CAUSES),
  rows: z.number(),
  into: z.number().default(0),
  /** The index of one of the node's links. */
  input: z.number().default(0),
  /** The index of one of a condition's conjuncts. */
  part: z.number().default(0),
  code: z.string().default(''),
  columns: z.array(z.string()).default([]),
  examples: table.nullish(),
});

export type Finding = z.infer<typeof finding>;

type Words = [effect: TraceEffect, brief: string, message: string];

const oneLine = (sql: string): string => sql.trim().replace(/\s+/g, ' ');

/** `port` is the named port that takes the rows which do not go on, if something is linked to it. */
export function reasonFor(node: JobNode, found: Finding, port: string | undefined): TraceReason {
  const [effect, brief, message] = wordsFor(node, found, port);
  const rows = found.cause === 'fewer' ? found.rows - found.into : found.rows;
  // The names of columns may have come from the data too, as a pivot's do.
  const columns = found.columns.length > 0 ? [found.columns.join(', ')] : [];
  return { effect, rows, message, brief, examples: found.examples ? examplesOf(found.examples) : columns };
}

function wordsFor(node: JobNode, found: Finding, port: string | undefined): Words {
  const { values, links } = node;
  const [rows, into] = [counted(found.rows, 'row'), counted(found.into, 'row')];
  const dropped = port ? `Sent ${rows} to ${port}` : `Dropped ${rows}`;
  const [own, other] = [links[found.input]?.from, links[1 - found.input]?.from];
  const on = joinKeys(values)?.join(', ') ?? oneLine(asText(values.on));
  const match = `in ${other}${on && ` on ${on}`}`;
  const keys = asTexts(values.keys ?? values.columns).join(', ');
  switch (found.cause) {
    case 'false':
    case 'null': {
      const part = oneLine(conjuncts(asText(values.condition))[found.part] ?? '');
      const verdict = found.cause === 'false' ? 'false' : 'NULL, which is not true';
      return ['dropped', part, `${dropped}: ${part} is ${verdict}.`];
    }
    case 'rule': {
      const broke = node.type === 'check' ? `the rule ${found.code}` : `the rule for ${found.code}`;
      const goesOn = node.type === 'validate_schema' && /^(ignore|fail)$/i.test(asText(values.on_error));
      return goesOn
        ? ['note', found.code, `${rows} broke ${broke}, and on_error is ${asText(values.on_error)}.`]
        : ['dropped', found.code, `${dropped} that broke ${broke}.`];
    }
    case 'unmatched':
      return ['dropped', `no match ${match}`, `Dropped ${rows} of ${own} with no match ${match}.`];
    case 'padded':
      return ['note', `no match ${match}`, `Kept ${rows} of ${own} with no match ${match}, with NULLs for that side.`];
    case 'matched':
      return ['dropped', `a match ${match}`, `Dropped ${rows} of ${own} with a match ${match}, as an anti join does.`];
    case 'matches':
      return [
        'multiplied',
        `several matches ${match}`,
        `Made ${into} of ${rows} of ${own} with several matches ${match}.`,
      ];
    case 'looked up':
      return ['note', `looks up ${own}`, `Only looks values up in ${own}, so its ${rows} go no further this way.`];
    case 'merged': {
      if (node.type !== 'group_by' && node.type !== 'select')
        return ['merged', 'equal rows', `Merged ${rows} into ${into}, as all their values are equal.`];
      const by = asTexts(values.by).join(', ');
      const groups = `${counted(found.into, 'group')}${by && ` by ${by}`}`;
      return ['merged', groups, `Put ${rows} into ${groups}. From here on, those groups are traced.`];
    }
    case 'superseded': {
      const latest = node.type === 'keep_latest' ? `the latest by ${asTexts(values.order_by).join(', ')}` : 'one';
      return ['dropped', `same ${keys}`, `Dropped ${rows}: of the rows with the same ${keys}, it keeps ${latest}.`];
    }
    case 'tie':
      return [
        'note',
        'a tie',
        `Nothing decides between a traced row and another with the same ${keys}, so a run may keep either.`,
      ];
    case 'empty':
      return [
        'dropped',
        `no items in ${asText(values.column)}`,
        `Dropped ${rows} with no items in ${asText(values.column)}.`,
      ];
    case 'items':
      return [
        'multiplied',
        `items of ${asText(values.column)}`,
        `Made ${into} of ${rows} with several items in ${asText(values.column)}.`,
      ];
    case 'fewer':
      return fewerWords(node, found, port);
    case 'more':
      return ['multiplied', `by ${actorOf(node)}`, `Made ${into} of ${rows}, by ${actorOf(node)}.`];
    case 'inferred':
      return [
        'inferred',
        `by ${listed(found.columns, 'and')}`,
        `Rows cannot be followed through ${actorOf(node)}, so those of ${own} were found again by the columns that it keeps.`,
      ];
    case 'lookalike':
      return [
        'note',
        'other rows look alike',
        `${own} has ${counted(found.rows, 'other row')} with the same values in those, which cannot be told from the traced.`,
      ];
    case 'lost':
      return [
        'lost',
        `no column of ${own} is kept`,
        `The trail of ${rows} ends here: ${actorOf(node)} keeps no columns of ${own} by which to find them. Trace again from this node.`,
      ];
  }
}

function fewerWords(node: JobNode, { rows, into }: Finding, port: string | undefined): Words {
  const { type, values } = node;
  const lost = counted(rows - into, 'row');
  if (type === 'limit')
    return ['dropped', `limit ${String(values.count)}`, `Dropped ${lost} beyond the first ${String(values.count)}.`];
  if (type === 'sample') return ['dropped', 'not in the sample', `Dropped ${lost} that the sample did not draw.`];
  const condition = oneLine((type === 'sql' ? soleCondition(asText(values.query)) : asText(values.condition)) ?? '');
  if (condition) {
    return [
      'dropped',
      condition,
      `${port ? `Sent ${lost} to ${port}` : `Dropped ${lost}`}: ${condition} was not true.`,
    ];
  }
  if (into === 0) return ['dropped', `by ${actorOf(node)}`, `Dropped ${lost}, by ${actorOf(node)}.`];
  // Only the counts are known, and a group is one row too.
  const change = `${counted(rows, 'row')} to ${into.toLocaleString('en')}`;
  return ['reduced', change, `Went from ${change}, as ${actorOf(node)} dropped or merged some.`];
}

function actorOf({ type, values }: JobNode): string {
  if (type === 'python') return `the function ${asText(values.function)}`;
  if (type === 'select' || type === 'with_column') return 'its expressions';
  return type === 'sql' ? 'the query' : `the ${type}`;
}

function examplesOf({ columns, rows }: Table): string[] {
  const shown = (value: Json, type: string): string => {
    if (typeof value !== 'string') return value === null ? 'NULL' : JSON.stringify(value);
    return type === 'string' ? `'${value}'` : value;
  };
  const lines = rows.map((row) => columns.map(({ name, type }, at) => `${name} = ${shown(row[at] ?? null, type)}`));
  return [...new Set(lines.map((line) => line.join(', ')))];
}
