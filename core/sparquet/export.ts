import { STRUCTURE_KEYS } from '../catalog/catalog';
import { modeOf } from '../catalog/io/destination';
import { transformedColumn } from '../catalog/formats/partition-transforms';
import { joinKeys, joinKind } from '../catalog/transforms/join';
import { isPositional } from '../catalog/transforms/union';
import { isBlank } from '../metamodel/shapes';
import { Graph } from '../model/graph';
import type { Job, JobNode } from '../model/job';
import { asObject, asText, asTexts, isObject, withoutUndefined, type JsonObject } from '../syntax/json';
import { unmute } from '../model/unmute';
import { CompileError } from '../codegen/compile-error';
import { mentionsIngestionTime } from './import';
import { misfitsOf, outlineOf, refuseHugeTree } from './limits';

export interface Exported {
  spec: JsonObject;
  /** What Sparquet would ignore, refuse or do otherwise. */
  notes: string[];
}

export const SPARQUET_TRANSFORMS = new Set(
  `cast checkpoint collect debug distinct drop drop_duplicates fill_na filter group_by join rename select sort sql
  stop_if_empty struct union with_column`.split(/\s+/),
);
const OUR_FIELDS = [
  'schema',
  'skip_rows',
  'allow_empty',
  'replace_where',
  'allow_unsafe_overwrite',
  'sequence_by',
  'track',
  'delete_when',
  'delete_missing',
  'merge_actions',
  'single_file',
  'for_spreadsheets',
  'right_suffix',
];

/** The job in Sparquet's JSON language. It has no errors, and its includes are expanded. Throws a `CompileError` where it does not fit. */
export function exportJob(job: Job): Exported {
  return new Exporter(job).export();
}

class Exporter {
  private readonly graph: Graph;
  private readonly notes = new Set<string>();
  /** The ids of the includes that Sparquet would read as we do. */
  private readonly plainIncludes: Set<string | undefined>;
  private written = 0;

  constructor(private readonly job: Job) {
    this.graph = new Graph(unmute(job.nodes).active);
    const isPlain = ({ values }: JobNode): boolean =>
      ['skip_if_false', 'params', 'inputs'].every((key) => values[key] === undefined);
    const holdingMore = new Set(
      job.nodes.filter(({ type }) => type === 'include' || type === 'rule').map(({ includedBy }) => includedBy),
    );
    const includes = job.nodes.filter(
      (node) => node.type === 'include' && !node.includedBy && isPlain(node) && !holdingMore.has(node.id),
    );
    this.plainIncludes = new Set(includes.map(({ id }) => id));
  }

  export(): Exported {
    const { job, graph } = this;
    const misfits = misfitsOf(graph);
    if (misfits.length > 0) {
      throw new CompileError(
        ['Sparquet’s language cannot hold these nodes. Compile the job to PySpark.', ...misfits].join('\n'),
      );
    }
    const { source, shared, rules, outputs } = outlineOf(graph);
    const spark = withoutUndefined({
      app_name: job.appName || undefined,
      configs: isBlank(job.configs) ? undefined : job.configs,
    });
    const input = source ? this.ownValues(source) : {};
    const spec = withoutUndefined({
      name: job.name || 'job',
      description: job.description || undefined,
      params: this.params(),
      spark: isBlank(spark) ? undefined : spark,
      input,
      transformations: this.transforms(shared, 0, true),
      validations: rules.length > 0 ? this.validations(rules) : undefined,
      outputs: outputs.map(({ destination: node, own, branch }) => {
        for (const transform of branch.filter(({ type }) => type === 'stop_if_empty')) {
          this.note(transform, 'Sparquet would skip the whole run, not this branch.');
        }
        return withoutUndefined({
          ...this.output(node, this.ownValues(node)),
          transformations: this.transforms(own, 0, false),
        });
      }),
    });
    const report = job.nodes.find(({ type }) => type === 'report');
    if (report && graph.nodes.some(({ type, muted }) => type === 'check' && !muted))
      this.note(report, 'Sparquet’s report has only the rule boxes, and without them it is left out.');
    if (mentionsIngestionTime(spec)) {
      input.keep_ingestion_ts = true;
      this.notes.add('Sparquet would replace the main source’s column ingestion_ts with the time of the run.');
    }
    if (/\$\{env:|\{!/.test(JSON.stringify(spec)))
      this.notes.add('Sparquet would leave ${env:…} and {!…} as they are written.');
    return { spec, notes: [...this.notes] };
  }

  private params(): JsonObject | undefined {
    const declared = this.job.params.map(({ name, type, default: fallback, description }): [string, JsonObject] => [
      name,
      withoutUndefined({ type, default: fallback, description: description || undefined }),
    ]);
    if (declared.every(([, values]) => isBlank(values))) return undefined;
    this.notes.add('Sparquet ignores "params": its caller must give every value, and it pastes them in unescaped.');
    return Object.fromEntries(declared);
  }

  /** Only the top-level list may hold an `$include`. Elsewhere the included transforms are written out. */
  private transforms(chain: JobNode[], depth: number, mayInclude: boolean): JsonObject[] | undefined {
    const staysIncluded = (id: string | undefined): boolean => mayInclude && this.plainIncludes.has(id);
    const transforms = chain.flatMap((node) => {
      if (node.type === 'include') return staysIncluded(node.id) ? [{ $include: node.values.path }] : [];
      return node.type === 'rule' || staysIncluded(node.includedBy) ? [] : [this.transform(node, depth)];
    });
    return transforms.length > 0 ? transforms : undefined;
  }

  private transform(node: JobNode, depth: number): JsonObject {
    refuseHugeTree(++this.written, depth);
    const values: JsonObject = { type: node.type, ...this.ownValues(node) };
    if (node.type === 'repartition') this.note(node, 'Sparquet has repartition from 0.12, and refuses it before.');
    else if (!SPARQUET_TRANSFORMS.has(node.type))
      this.note(node, `Sparquet would refuse the transformation ${node.type}.`);
    if (node.includeConditions !== undefined)
      this.note(node, 'It keeps its own "skip_if_false", and loses the include’s.');
    if (values.skip_if_false === false) values.skip_if_false = '';
    if (values.skip_if_false === true) values.skip_if_false = undefined;
    if (node.type === 'debug') values.label = node.values.label;
    if (node.type === 'sql') values.inputs = undefined;
    if (node.type === 'group_by') values.by ??= [];
    if (node.type === 'join') Object.assign(values, joinFields(node.values));
    if (node.type === 'union') Object.assign(values, this.unionFields(node));

    const second = this.graph.node(node.with);
    const [source, ...sideTransforms] = second ? this.graph.mainChain(second) : [];
    return withoutUndefined({
      ...values,
      with: source && this.ownValues(source),
      with_transformations: this.transforms(sideTransforms, depth + 1, false),
    });
  }

  /** Sparquet matches by name only when it allows missing columns. */
  private unionFields(node: JobNode): JsonObject {
    if (isPositional(node.values) || node.values.allow_missing_columns === true) return { by: undefined };
    this.note(node, 'Sparquet ignores "same_columns": where the columns differ it would fill in NULL, not fail.');
    return { by: undefined, allow_missing_columns: true, same_columns: true };
  }

  private validations(rules: JobNode[]): JsonObject {
    const [report, valid, invalid] = ['report', 'quarantine_valid', 'quarantine_invalid'].map((type) => {
      const node = this.job.nodes.find((each) => each.type === type);
      if (type === 'report' && node?.values.columns) this.note(node, 'Sparquet ignores the report’s "columns".');
      return node && this.output(node, this.ownValues(node));
    });
    return withoutUndefined({
      on_failure: this.job.onFailure,
      rules: rules.map((node) => {
        const { rule, output, ...values } = this.ownValues(node);
        if (rule === 'row_count' && (values.must_be ?? values.warn))
          this.note(node, 'Sparquet ignores "must_be" and "warn" on row_count.');
        if (rule === 'expression') this.note(node, 'Sparquet would refuse the rule expression.');
        // Sparquet quarantines a metric's rows only if the rule repeats its type.
        const metric = /^(missing|invalid)_/.test(asText(rule)) ? rule : undefined;
        return withoutUndefined({
          type: rule,
          metric,
          ...values,
          output: isObject(output) ? this.output(node, output) : undefined,
        });
      }),
      report,
      outputs: (valid ?? invalid) && withoutUndefined({ valid, invalid }),
    });
  }

  private output(node: JobNode, { merge_keys, merge_condition, ...values }: JsonObject): JsonObject {
    const mode = modeOf(values);
    if (asTexts(values.partition_by).some(transformedColumn))
      this.note(node, 'Sparquet partitions by a transform from 0.12, and refuses it before.');
    if (mode === 'merge') this.note(node, 'Sparquet needs the table to exist, and does not match NULL keys.');
    if (mode === 'history') this.note(node, 'Sparquet would refuse the mode history.');
    if (mode === 'overwrite' && !isBlank(values.partition_by) && isBlank(values.replace_where)) {
      this.note(node, 'Sparquet would replace every partition, not only those written.');
    }
    const options = withoutUndefined({ ...asObject(values.options), merge_keys, merge_condition });
    return withoutUndefined({ ...values, mode: values.mode && mode, options: isBlank(options) ? undefined : options });
  }

  private ownValues(node: JobNode): JsonObject {
    const structure = [...STRUCTURE_KEYS, 'label', 'comment', 'muted'];
    if (asText(node.values.format).toLowerCase() === 'excel')
      this.note(node, 'Sparquet would refuse the format excel.');
    for (const key of OUR_FIELDS) if (node.values[key] !== undefined) this.note(node, `Sparquet ignores "${key}".`);
    return Object.fromEntries(Object.entries(node.values).filter(([key]) => !structure.includes(key)));
  }

  private note(node: JobNode, message: string): void {
    this.notes.add(`${node.id}: ${message}`);
  }
}

/** Sparquet always needs `on`, and takes it for a condition only if it has a space. */
export function joinFields(values: JsonObject): JsonObject {
  const condition = asText(values.on) || 'TRUE = TRUE';
  return {
    on: joinKeys(values) ?? (condition.includes(' ') ? condition : `( ${condition} )`),
    how: values.how && joinKind(values),
  };
}
