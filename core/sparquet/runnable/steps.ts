/** A transform as the steps that Sparquet 0.12 runs to the same rows. */
import { columnsNamed } from '../../analysis/columns/table';
import { fieldsOf } from '../../catalog/catalog';
import { isPositional } from '../../catalog/transforms/union';
import { shapedValues } from '../../metamodel/walk';
import type { JobNode } from '../../model/job';
import { asText, asTexts, withoutUndefined, type JsonObject } from '../../syntax/json';
import { typeText, UNKNOWN, type DataType } from '../../syntax/sql/data-type';
import { quoteName } from '../../syntax/sql/quote';
import { joinFields, SPARQUET_TRANSFORMS } from '../export';
import { refuseHugeTree } from '../limits';
import { checkJoinedNames, checkQualifiers } from './joins';
import { pastedValues } from './placeholders';
import { sourceOf } from './sources';
import type { Translation } from './translation';

/** A name of its own, since a later query may read an earlier one's view. */
const VIEW = '_exported_rows';
const RANK = '_latest_rank';

/** These hand a name to Spark as it is, where a dot reaches into a struct. */
const PARSING_NAMES = ['cast', 'collect', 'fill_na', 'group_by', 'sort'];

export class StepWriter {
  private written = 0;

  constructor(private readonly translation: Translation) {}

  /** `before` is the nodes that lead to the chain. */
  stepsOf(chain: JobNode[], before: JobNode[] = [], depth = 0): JsonObject[] {
    let join = before.findLast(({ type }) => type === 'join');
    return chain.flatMap((node) => {
      if (node.type === 'include' || node.type === 'rule') return [];
      refuseHugeTree(++this.written, depth);
      if (node.type === 'join') join = node;
      else if (join) checkQualifiers(node, join, this.translation);
      if (node.includeConditions) this.refuse(node, 'Sparquet takes one "skip_if_false" for a step. Join the two.');
      const { skip_if_false: condition, ...values } = pastedValues(node, this.translation);
      const skip = condition === false ? '' : condition === true ? undefined : condition;
      return this.translated(node, values, depth).map((step) => withoutUndefined({ ...step, skip_if_false: skip }));
    });
  }

  private translated(node: JobNode, values: JsonObject, depth: number): JsonObject[] {
    const { type } = node;
    if (PARSING_NAMES.includes(type)) this.refuseDottedNames(node);
    switch (type) {
      case 'join':
        return [this.join(node, values, depth)];
      case 'union':
      case 'concat':
        return this.unions(node, depth);
      case 'limit':
        return [{ type: 'sql', view_name: VIEW, query: `SELECT * FROM ${VIEW} LIMIT ${values.count}` }];
      case 'keep_latest':
        return keepLatest(values);
      case 'explode':
        return [this.explode(node, values)];
      case 'collect':
        return [this.collect(node, values)];
      case 'checkpoint':
        // The other method needs a folder, which Sparquet does not set.
        return [{ type, ...values, method: undefined }];
      case 'debug':
        return [{ type, ...values, label: node.values.label }];
      case 'group_by':
        return [{ type, by: [], ...values }];
    }
    if (!SPARQUET_TRANSFORMS.has(type) && type !== 'repartition')
      this.refuse(node, `Sparquet has no transformation ${type}. Write it as a sql step, if SQL can.`);
    return [{ type, ...values, inputs: undefined }];
  }

  private join(node: JobNode, { right_suffix: _suffix, ...values }: JsonObject, depth: number): JsonObject {
    checkJoinedNames(node, this.translation);
    const { input, steps } = this.side(node.with, depth);
    const own = steps.length > 0 ? steps : undefined;
    return { type: 'join', input, with_transformations: own, ...values, ...joinFields(values) };
  }

  /** Sparquet matches by name only when it allows missing columns. */
  private unions(node: JobNode, depth: number): JsonObject[] {
    const byName = !isPositional(node.values);
    if (byName && node.values.allow_missing_columns !== true)
      this.translation.note(node, 'Where the columns differ, Sparquet fills in NULL and does not fail.');
    return node.links
      .filter(({ handle }) => handle !== 'input')
      .map(({ from }) => {
        const { input, steps } = this.side(from, depth);
        if (steps.length > 0)
          this.refuse(node, `Sparquet adds only the rows of a plain source, and ${from} has steps or a "schema".`);
        return { type: 'union', input, allow_missing_columns: byName || undefined };
      });
  }

  private side(link: string | undefined, depth: number): ReturnType<typeof sourceOf> {
    const { graph } = this.translation;
    const last = graph.node(link);
    const [source, ...chain] = last ? graph.mainChain(last) : [];
    const { input, steps } = source ? sourceOf(source, this.translation) : { input: {}, steps: [] };
    return { input, steps: [...steps, ...this.stepsOf(chain, [], depth + 1)] };
  }

  private explode(node: JobNode, values: JsonObject): JsonObject {
    const name = asText(values.column);
    const items = this.typeOf(node, name).kind === 'map' ? `map_entries(${quoteName(name)})` : quoteName(name);
    const expression = `${values.keep_empty === false ? 'explode' : 'explode_outer'}(${items})`;
    return { type: 'with_column', column: values.as || name, expression };
  }

  private collect(node: JobNode, values: JsonObject): JsonObject {
    if (/^(date|timestamp)/i.test(typeText(this.typeOf(node, asText(values.column)))))
      this.refuse(node, 'Sparquet pastes dates and times without quotes. Collect them as text.');
    this.translation.note(node, 'Sparquet collects NULL as None, and with no values makes NOT IN match no row.');
    return { type: 'collect', ...values };
  }

  private refuseDottedNames(node: JobNode): void {
    for (const { shape, value } of shapedValues(fieldsOf(node.values), node.values))
      if (shape.kind === 'column' && asText(value).includes('.'))
        this.refuse(node, `Sparquet would take the dot in ${asText(value)} for a struct’s. Rename that column first.`);
  }

  private typeOf(node: JobNode, name: string): DataType {
    return columnsNamed(this.translation.columnsOf(node)?.input.columns ?? [], name)[0]?.type ?? UNKNOWN;
  }

  private refuse(node: JobNode, reason: string): void {
    this.translation.refuse(node, reason);
  }
}

function keepLatest({ keys, order_by: order }: JsonObject): JsonObject[] {
  const newest = asTexts(order).map((name) => `${quoteName(name)} DESC NULLS LAST`);
  const window = `PARTITION BY ${asTexts(keys).map(quoteName).join(', ')} ORDER BY ${newest.join(', ')}`;
  return [
    { type: 'with_column', column: RANK, expression: `row_number() OVER (${window})` },
    { type: 'filter', condition: `${RANK} = 1` },
    { type: 'drop', columns: [RANK] },
  ];
}
