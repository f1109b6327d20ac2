/** Chooses, for each node, the runtime's way to carry marks through it. */
import { DEFAULT_ANNOTATE } from '../catalog/quality/check';
import { fieldRulesPython } from '../catalog/quality/validate-schema';
import { ruleColumns } from '../catalog/rules/rule-columns';
import { expandRule, rulesIn } from '../catalog/rules/rules';
import { joinKeys, joinKind } from '../catalog/transforms/join';
import { mayNotRepeat } from '../codegen/plan';
import type { NodeWriter } from '../metamodel/node-writer';
import { isBlank } from '../metamodel/shapes';
import { viewNameOf } from '../model/implied-views';
import type { JobNode } from '../model/job';
import { nameOfHandle } from '../model/links';
import { asObject, asText, asTexts, type JsonObject } from '../syntax/json';
import { call, list, literal, type Python } from '../syntax/python';
import { conjuncts } from '../syntax/sql/condition-text';
import { aggregates, isScalar, MARK, markedQuery, namesIn, readsAllColumns, selectsEverything } from './sql';

export interface Passage {
  python: Python;
  /** Values to lay over the node's own, with which its code passes the mark on. */
  carrying?: JsonObject;
  /** The node's code is given no mark, or has been rewritten for one already. */
  keepsStars?: true;
}

type Choose = (node: JobNode, writer: NodeWriter) => Passage;

const passage = (name: string, positional: Python[] = [], named: Record<string, Python | undefined> = {}): Passage => ({
  python: call(`jg.passages.${name}`, positional, named),
});

const ANY_COUNT = passage('Passage');
const ONE_FOR_ONE = passage('OneForOne');
const OPAQUE: Passage = { ...passage('Opaque'), keepsStars: true };

const grouping = (by?: string[]): Passage => ({ ...passage('Grouping', by ? [literal(by)] : []), keepsStars: true });
const computing = (items: string[]): Passage => (items.every(isScalar) ? ONE_FOR_ONE : ANY_COUNT);

function selecting({ values }: JobNode): Passage {
  const items = asTexts(values.columns);
  if (items.some(aggregates)) return grouping([]);
  return { ...computing(items), carrying: items.some(selectsEverything) ? undefined : { columns: [...items, MARK] } };
}

const filtering: Choose = (node, writer) => {
  if (mayNotRepeat(node)) return ANY_COUNT;
  const parts = conjuncts(asText(node.values.condition));
  return passage('Filtering', [list(parts.map((part) => call('', [writer.sql(part), literal(namesIn(part))])))]);
};

const joining: Choose = ({ values }, writer) => {
  const how = literal(joinKind(values) === 'cross' ? 'inner' : joinKind(values));
  const [keys, on] = [joinKeys(values), asText(values.on)];
  if (keys || isBlank(values.on)) return passage('Joining', [how], { keys: keys && literal(keys) });
  if (readsAllColumns(on)) return OPAQUE;
  const names = call('', [literal(namesIn(on, 'R')), literal(namesIn(on, 'L'))]);
  return passage('Joining', [how], { condition: writer.sql(on), names });
};

const querying: Choose = ({ values }, writer) => {
  const views = [...writer.inputs.keys()].map((handle) => nameOfHandle(handle) ?? viewNameOf(values));
  const marked = markedQuery(asText(values.query), views);
  if (!marked) return OPAQUE;
  return { ...passage('Querying', [literal(marked.carried)]), carrying: { query: marked.query }, keepsStars: true };
};

function checking({ values }: JobNode): Passage {
  const names = new Map<string, string[]>();
  for (const { code, values: rule } of rulesIn(values).flatMap(expandRule))
    names.set(code, [...(names.get(code) ?? []), ...ruleColumns(rule), ...namesIn(asText(rule.condition))]);
  const annotate = asText(values.annotate) || DEFAULT_ANNOTATE;
  return passage('Checking', [literal(annotate), literal(Object.fromEntries(names))]);
}

const deduplicating = (keys: string[], orderBy: string[] = []): Passage =>
  keys.length > 0 ? passage('Deduplicating', [literal(keys), literal(orderBy)]) : grouping();

const SAME_ROWS = 'cast rename drop clean_names fill_na flatten struct sort repartition window'.split(' ');

const PASSAGES: Record<string, Choose> = {
  ...Object.fromEntries(SAME_ROWS.map((type) => [type, () => ONE_FOR_ONE])),
  limit: () => ANY_COUNT,
  unpivot: () => ANY_COUNT,
  select: selecting,
  with_column: ({ values }) =>
    computing(
      isBlank(values.columns) ? [asText(values.expression)] : Object.values(asObject(values.columns)).map(asText),
    ),
  filter: filtering,
  join: joining,
  sql: querying,
  check: checking,
  validate_schema: ({ values }) => passage('Validating', [fieldRulesPython(values)]),
  union: () => passage('Stacking'),
  concat: () => passage('Stacking'),
  group_by: ({ values }) => grouping(asTexts(values.by)),
  distinct: () => grouping(),
  drop_duplicates: ({ values }) => deduplicating(asTexts(values.columns)),
  keep_latest: ({ values }) => deduplicating(asTexts(values.keys), asTexts(values.order_by)),
  explode: ({ values }) => passage('Exploding', [literal(values.column), literal(values.keep_empty !== false)]),
  // Without keys it draws by all of a row's values, of which the mark would be one.
  sample: ({ values }) => (isBlank(values.by) ? OPAQUE : ANY_COUNT),
};

/** Rows are inferred behind a node of any other type, which is never wrong about what the job computes. */
export const passageOf: Choose = (node, writer) => PASSAGES[node.type]?.(node, writer) ?? OPAQUE;
