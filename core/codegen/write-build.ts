/** Writes the body of `build`: a named DataFrame for each node of a plan. */
import { entryOf } from '../catalog/catalog';
import type { NodeEntry } from '../metamodel/entry';
import type { Job, JobNode } from '../model/job';
import { asText, type Json, type JsonObject } from '../syntax/json';
import { solePlaceholder } from '../syntax/placeholders';
import { Block } from './block';
import { batchEdits, type ColumnEdit } from '../metamodel/column-edits';
import type { CompileOptions } from './compile';
import { CompileError } from './compile-error';
import type { Names } from './names';
import type { NodeWriter } from '../metamodel/node-writer';
import { isConditional, mayNotRepeat, type Plan } from './plan';
import { call, chain, dictionary, literal, quote, type Python } from '../syntax/python';
import type { Inspection } from './script';
import { SqlFields } from './sql-fields';
import type { ScriptValues } from './value-writer';
import { checkRulesPython } from '../catalog/quality/write-rules';

/** Shorter runs of column transforms keep a DataFrame each, which reads better and costs Spark nothing. */
const SHORTEST_COLLAPSED_RUN = 4;

/** A node's rows in the script. */
interface Frame {
  name: string;
  /** The flags of the `stop_if_empty` transforms above it that stop only a branch. */
  stops: string[];
  mayNotRepeat: boolean;
}

export class BuildWriter {
  readonly block = new Block();
  private readonly frames = new Map<string | undefined, Frame>();
  private readonly enabledFlags = new Map<JobNode, string>();
  /** The input of each SQL transform so far, by its view's name in lower case. */
  private readonly views = new Map<string, { name: string; frame: Frame; guards: string[] }>();

  constructor(
    private readonly job: Job,
    private readonly plan: Plan,
    private readonly values: ScriptValues,
    private readonly names: Names,
    private readonly options: CompileOptions,
  ) {}

  private get inspection(): Inspection | undefined {
    return this.options.inspect;
  }

  write(): void {
    const written = new Set<JobNode>();
    for (const node of this.plan.order) {
      if (written.has(node)) continue;
      const run = this.runFrom(node);
      run.forEach((member) => written.add(member));
      try {
        this.writeRun(node, run);
      } catch (error) {
        if (error instanceof CompileError) error.node = node.includedBy ?? node.id;
        throw error;
      }
    }
  }

  /** The nodes that become one statement with this one: all the rules, or a long run of column transforms. */
  private runFrom(first: JobNode): JobNode[] {
    if (first.type === 'rule' && !this.inspection) return this.plan.rules;
    const collapses = (node: JobNode): boolean => !!entryOf(node.type)?.edits && !isConditional(node);
    const inspected = new Set(this.plan.inspected.values());
    const run = [first];
    for (let last = first; collapses(last) && !inspected.has(last);) {
      const [next, other] = this.plan.graph.consumersOf(last);
      if (!next || other || !collapses(next)) break;
      run.push((last = next));
    }
    return run.length >= SHORTEST_COLLAPSED_RUN ? run : [first];
  }

  private writeRun(first: JobNode, run: JobNode[]): void {
    const node = run.at(-1) ?? first;
    const input = this.frames.get(first.input);
    const inputs = [input, this.frames.get(first.with)].filter((frame) => frame !== undefined);
    const frame: Frame = {
      name: input?.name ?? '',
      stops: [...new Set(inputs.flatMap(({ stops }) => stops))],
      mayNotRepeat: inputs.some((each) => each.mayNotRepeat) || run.some(mayNotRepeat),
    };
    const outer = [...frame.stops];
    for (const transform of this.plan.switchesOf(node)) outer.push(this.enabledFlag(transform));
    const enabled = isConditional(node) && node.type !== 'include' ? this.enabledFlag(node) : undefined;
    const guards = enabled ? [...outer, enabled] : outer;
    const fields = new SqlFields();
    const writer = this.writerFor(node, run, frame, guards, outer, fields);

    if (first.type === 'rule' && !this.inspection) {
      writer.assign(checkRulesPython(this.job, run, writer.input, (each) => ({ ...writer, id: quote(each.id) })));
    } else if (node.type === 'destination' && this.inspection) {
      if (Array.isArray(node.values.columns) && node.values.columns.length > 0) {
        writer.assign(
          call(
            `${writer.input}.select`,
            node.values.columns.map((name) => writer.column(asText(name))),
          ),
        );
      }
    } else {
      const own = (member: JobNode): NodeWriter =>
        member === node ? writer : { ...writer, ...fields.writerFor(`node.member(${quote(member.id)})`) };
      this.writeTransforms(
        run.map((member) => [member.values, own(member)]),
        writer,
        () => frame.name,
      );
    }
    if (node.type === 'checkpoint' && !enabled) frame.mayNotRepeat = false;
    this.finish(node, frame, [...new Set([...outer, ...frame.stops])]);
  }

  /** One node, or a run of column transforms. `current` names the DataFrame that the last assignment made. */
  private writeTransforms(transforms: [JsonObject, NodeWriter][], writer: NodeWriter, current: () => string): void {
    const edits: ColumnEdit[] = [];
    for (const [values, own] of transforms) {
      const entry = entryOf(asText(values.type)) as NodeEntry;
      entry.python?.(values, own);
      edits.push(...(entry.edits?.(values, own) ?? []));
    }
    for (const calls of batchEdits(edits)) writer.assign(chain(current(), calls));
  }

  private finish(node: JobNode, frame: Frame, guards: string[]): void {
    const add = (code: Python): void => this.block.add(code, { id: node.id }, guards);
    this.frames.set(node.id, frame);
    if (this.inspection) {
      for (const [id, shown] of this.plan.inspected) if (shown === node) add(this.inspection.statement(id, frame.name));
      return;
    }
    if (node === this.plan.mainSource) {
      add(
        call('jg.main_source', ['node', frame.name], {
          allow_empty: node.values.allow_empty ? 'True' : undefined,
        }),
      );
    }
    if (frame.mayNotRepeat && this.plan.isReadTwice(node)) {
      add(`${frame.name} = node.output = jg.materialize(run, ${frame.name})`);
      frame.mayNotRepeat = false;
    }
  }

  /** `guards` are `outer` and then the node's own condition, if it has one. */
  private writerFor(
    node: JobNode,
    run: JobNode[],
    frame: Frame,
    guards: string[],
    outer: string[],
    fields: SqlFields,
  ): NodeWriter {
    const input = { ...frame };
    let words = run
      .flatMap(({ values }) => [asText(values.label), asText(values.comment)])
      .filter(Boolean)
      .join('\n');
    const statement = (code: Python): void => {
      const readsColumns = fields.count > 0 && input.name !== '';
      this.block.add(code, { id: node.id, input: readsColumns ? input.name : undefined }, guards, words);
      words = '';
    };
    const writer: NodeWriter = {
      ...this.values,
      ...fields.writerFor('node'),
      id: quote(node.id),
      input: input.name,
      second: this.frames.get(node.with)?.name ?? '',
      isInspecting: this.inspection !== undefined,
      statement,
      assign: (code) => {
        if (frame.name === input.name) {
          frame.name = this.names.fresh(node.id, 'rows');
          if (guards.length > outer.length) this.block.add(`${frame.name} = ${input.name}`, undefined, outer);
        }
        const replaced =
          node.type === 'source' ? (this.options.standIns ?? this.inspection)?.source?.(node, code) : undefined;
        statement(chain(`${frame.name} = node.output = `, replaced ?? code));
      },
      publish: (variable, code) => {
        if (!this.plan.usesVariable(variable)) return statement(code);
        const known = this.values.variables.get(variable);
        const name = known ?? this.names.fresh(variable, 'values');
        if (!known && guards.length > 0) this.block.add(`${name} = jg.NotCollected(${quote(variable)})`);
        this.values.variables.set(variable, name);
        statement(chain(`${name} = `, code));
      },
      stopIfEmpty: (message) => {
        if (this.inspection) return;
        const stopped = this.plan.destinationsFedBy(node).map(({ id }) => id);
        const everything = stopped.length === this.plan.graph.destinations.length;
        const place = ['node', input.name];
        if (everything) return statement(call('jg.stop_if_empty', place, { message }));
        const flag = this.names.fresh(`${node.id}_goes_on`, 'flag');
        if (guards.length > 0) this.block.add(`${flag} = ${input.stops.join(' and ') || 'True'}`);
        statement(chain(`${flag} = `, call('jg.branch_has_rows', place, { destinations: literal(stopped), message })));
        frame.stops = [flag];
      },
      views: (name, query) => this.viewsFor(name, query, input, outer),
      aside: (path, transforms) => {
        const shown = transforms.length > 0 ? this.names.fresh(`${node.id}_shown`, 'rows') : input.name;
        let current = input.name;
        const assign = (code: Python): void => statement(chain(`${(current = shown)} = node.output = `, code));
        for (const [index, transform] of transforms.entries()) {
          const views = (name: string): Python => dictionary([[name, current]]);
          const own = { ...writer, ...fields.writerFor('node', [...path, index]), input: current, assign, views };
          this.writeTransforms([[transform, own]], own, () => current);
        }
        return shown;
      },
    };
    return writer;
  }

  private viewsFor(name: string, query: string, frame: Frame, guards: string[]): Python {
    const own = name.toLowerCase();
    const words = new Set(query.toLowerCase().split(/\W+/));
    const earlier = [...this.views]
      // An input that was made under another guard may not exist here.
      .filter(([key, view]) => key !== own && words.has(key) && view.guards.every((guard) => guards.includes(guard)))
      .map(([, view]) => view);
    this.views.set(own, { name, frame, guards });
    return dictionary([...earlier, { name, frame }].map((view) => [view.name, view.frame.name]));
  }

  /** The variable that says whether a transform with `skip_if_false` runs, set where it is first needed. */
  private enabledFlag(node: JobNode): string {
    let flag = this.enabledFlags.get(node);
    if (flag === undefined) {
      flag = this.names.fresh(`${node.id}_enabled`, 'flag');
      const conditions = [node.includeCondition, node.values.skip_if_false].filter((each) => each !== undefined);
      // Where the transform cannot be reached, a variable in its condition may have no value.
      const reached = [
        ...(this.frames.get(node.input)?.stops ?? []),
        ...this.plan.switchesOf(node).map((transform) => this.enabledFlag(transform)),
      ];
      const all = [...reached, ...conditions.map((condition) => this.conditionPython(node, condition))];
      const tests = all.flatMap((test, index) => [index > 0 ? ' and ' : '', test]);
      this.block.add(chain(`${flag} = `, ...tests), { id: node.id });
      this.enabledFlags.set(node, flag);
    }
    return flag;
  }

  private conditionPython(node: JobNode, condition: Json): Python {
    if (typeof condition !== 'string') return literal(condition);
    const sole = solePlaceholder(condition.trim());
    if (!sole) return call('jg.sql_holds', ['node', this.values.sql(condition)]);
    const value = this.values.codeOf(sole);
    return `jg.is_on(${sole.kind === 'env' ? `jg.guess_value(${value}.strip().lower())` : value})`;
  }
}
