import { entryOf, fieldsOf } from '../../catalog/catalog';
import type { ShapedValue } from '../../metamodel/walk';
import type { ColumnAnalysis, SourceColumns } from '../../analysis/columns/model';
import { followRows } from '../../analysis/rows/follow-rows';
import type { Rows } from '../../analysis/rows/model';
import type { Break } from '../../analysis/columns/project-facts';
import { Graph } from '../../model/graph';
import type { Job, JobDocument, JobNode } from '../../model/job';
import { asObject, type JsonObject } from '../../syntax/json';
import { RUN_PARAMS } from '../../model/run-params';
import type { Expansion } from '../../includes/expand-includes';
import { FILE_FIELDS } from '../../catalog/file-fields';
import { hasRepeatedLink, isWhole } from './links';
import type { PathSuggestions } from '../../analysis/sources/path-suggestions';
import { isMuted } from '../../analysis/muted';
import { subjectOf, type FieldContext, type Subject } from '../framework/subject';
import { Variables } from '../../analysis/variables';

/** A text of the job, or a key of one of its maps. */
export interface JobText extends ShapedValue {
  owner: JobNode | undefined;
  value: string;
}

/** What the diagnostics know of a job. */
export class JobContext implements FieldContext {
  readonly listKey = 'nodes';
  /** The nodes and links as the file has them. */
  readonly written: Graph;
  /** The same, with the transforms of each include before it. */
  readonly graph: Graph;
  /** The top level, every written node and every included transform, but for those that are muted. */
  readonly subjects: Subject<JobNode>[];
  /** The texts that may hold a placeholder, however it is spelled. */
  readonly bracketedTexts: JobText[] = [];
  /** The nodes of `graph` that a run evaluates, in that order. */
  readonly live: JobNode[];
  /** With those that a pipeline supplies. */
  readonly paramNames: Set<string>;
  readonly variables: Variables;
  /** See `isWhole`. */
  readonly isWhole: boolean;
  private followed?: ReadonlyMap<JobNode, Rows>;

  constructor(
    readonly json: JobDocument,
    readonly job: Job,
    readonly sources: SourceColumns,
    readonly pathSuggestions: PathSuggestions,
    readonly columns: ColumnAnalysis,
    readonly includeFaults: Expansion['faults'],
    readonly folder: string | undefined,
    readonly breaks: readonly Break[] = [],
  ) {
    this.written = new Graph(json.job.nodes);
    this.graph = job.nodes.every((node, at) => node === json.job.nodes[at]) ? this.written : new Graph(job.nodes);
    this.live = this.graph.upstreamOf(this.graph.destinations);
    this.paramNames = new Set([...job.params, ...RUN_PARAMS].map(({ name }) => name));
    this.variables = new Variables(this.graph);
    this.isWhole = isWhole(this.written) && !hasRepeatedLink(json);

    // A muted node still needs its id, since links pass through it.
    const nodes = job.nodes.filter((node) => !isMuted(node) || node.id === '');
    this.subjects = [
      subjectOf<JobNode>(undefined, FILE_FIELDS, asObject(json.value)),
      ...nodes.map((node) =>
        subjectOf(node, fieldsOf(node.values), node.values, entryOf(node.type)?.validate?.(node.values)),
      ),
    ];
    for (const { owner, shaped } of this.subjects) {
      for (const text of shaped) {
        const { value } = text;
        if (typeof value === 'string' && /[{<]/.test(value)) this.bracketedTexts.push({ ...text, value, owner });
      }
    }
  }

  /** The nodes and included transforms of some types, but for those that are muted. */
  active(...types: string[]): JobNode[] {
    return this.job.nodes.filter((node) => types.includes(node.type) && !isMuted(node));
  }

  /** What is known of the rows that enter each node. It serves to judge joins, so a job with none has no entry. */
  get rows(): ReadonlyMap<JobNode, Rows> {
    const hasJoin = this.active('join').length > 0;
    return (this.followed ??= hasJoin ? followRows(this.graph, this.columns) : new Map());
  }

  /** Every object that says where to write: destinations, quality destinations, and the outputs of SQL rules. */
  get writers(): Writer[] {
    return this.subjects.flatMap(({ owner, records }) =>
      records.flatMap(({ path, fields, values }) => (owner && 'merge_keys' in fields ? [{ owner, path, values }] : [])),
    );
  }
}

export interface Writer {
  owner: JobNode;
  path: JobText['path'];
  values: JsonObject;
}
