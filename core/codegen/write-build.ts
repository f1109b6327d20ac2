/** Writes the body of `build`: a named DataFrame for each node of a plan. */
import { entryOf } from '../catalog/catalog';
import type { NodeEntry } from '../metamodel/entry';
import type { Job, JobNode } from '../model/job';
import { asText, type Json, type JsonObject } from '../syntax/json';
import { solePlaceholder } from '../syntax/placeholders';
import { startsFlow } from '../catalog/ports';
import { Block } from './block';
import { batchEdits, type ColumnEdit } from '../metamodel/column-edits';
import type { CompileOptions } from './compile';
import { CompileError } from './compile-error';
import { findCuts, type Cut } from './cuts/cuts';
import { dependentsOf, replaces, takesSnapshot } from './dependents';
import type { Names } from './names';
import type { NodeWriter } from '../metamodel/node-writer';
import { isConditional, mayNotRepeat, type Plan } from './plan';
import { isRepeatable } from './repeatability';
import { call, chain, dictionary, literal, quote, type Python } from '../syntax/python';
import type { Inspection } from './script';
import { SqlFields } from './sql-fields';
import type { ScriptValues } from './value-writer';
import { checkRulesPython } from '../catalog/quality/write-rules';
import { targetPython } from '../catalog/io/destination';
import { fedDestinations, namesChangeColumns } from '../catalog/io/incremental';
import { linkTo, mainLinkOf, type Handle } from '../model/links';

/** Shorter runs of column transforms keep a DataFrame each, which reads better and costs Spark nothing. */
const SHORTEST_COLLAPSED_RUN = 4;

/** A node's rows in the script. */
interface Frame {
  name: string;
  /** The flags of the `stop_if_empty` transforms above it that stop only a branch. */
  stops: string[];
  mayNotRepeat: boolean;
}

/** Where in the script a node is written. */
interface Place {
  outer: string[];
  /** `outer`, and then the node's own condition, if it has one. */
  guards: string[];
  fields: SqlFields;
  ports: Map<string, Frame>;
  inputs: Map<Handle, string>;
}

const namesOf = (frames: Map<Handle, Frame>): Map<Handle, string> =>
  new Map([...frames].map(([handle, { name }]) => [handle, name]));

export class BuildWriter {
  readonly block = new Block();
  /** By link. */
  private readonly frames = new Map<string | undefined, Frame>();
  private readonly enabledFlags = new Map<JobNode, string>();
  private readonly fed: Set<string>;
  private readonly cuts: Map<string, Cut>;

  constructor(
    private readonly job: Job,
    private readonly plan: Plan,
    private readonly values: ScriptValues,
    private readonly names: Names,
    private readonly options: CompileOptions,
  ) {
    this.fed = new Set([...fedDestinations(job).keys()].map(({ id }) => id));
    this.cuts = findCuts(plan.graph, options.inspect);
  }

  private get inspection(): Inspection | undefined {
    return this.options.inspect;
  }

  private get isJudging(): boolean {
    return !this.inspection || this.inspection.afterRules !== undefined;
  }

  write(): void {
    if (this.inspection?.opening) this.block.add(this.inspection.opening);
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
    if (this.inspection?.afterRules) this.block.add(this.inspection.afterRules);
  }

  /** The nodes that become one statement with this one: a long run of column transforms. */
  private runFrom(first: JobNode): JobNode[] {
    const collapses = (node: JobNode): boolean => !!entryOf(node.type)?.edits && !isConditional(node);
    const inspected = new Set(this.plan.inspected.values());
    const run = [first];
    if (this.inspection?.rewrite) return run;
    for (let last = first; collapses(last) && !inspected.has(last.id) && !this.cuts.has(last.id);) {
      const [next, other] = this.plan.graph.consumersOf(last);
      if (!next || other || !collapses(next)) break;
      run.push((last = next));
    }
    return run.length >= SHORTEST_COLLAPSED_RUN ? run : [first];
  }

  private writeRun(first: JobNode, run: JobNode[]): void {
    const node = run.at(-1) ?? first;
    const inputs = this.framesInto(first);
    const input = inputs.get(mainLinkOf(first)?.handle ?? '');
    // A node that splits its rows fixes their ways by itself.
    const isUnrepeatable = !node.muted && !this.plan.splits(node) && run.some(mayNotRepeat);
    const frame: Frame = {
      name: input?.name ?? '',
      stops: [...new Set([...inputs.values()].flatMap(({ stops }) => stops))],
      mayNotRepeat: isUnrepeatable || [...inputs.values()].some((each) => each.mayNotRepeat),
    };
    const outer = [...frame.stops];
    for (const transform of this.plan.switchesOf(node)) outer.push(this.enabledFlag(transform));
    const enabled = isConditional(node) && node.type !== 'include' ? this.enabledFlag(node) : undefined;
    const guards = enabled ? [...outer, enabled] : outer;
    const fields = new SqlFields();
    const boxes = this.isJudging ? this.plan.ruleRuns.get(node) : undefined;
    const ports = this.portsOf(node, frame);
    const writer = this.writerFor(node, boxes ?? run, frame, { guards, outer, fields, ports, inputs: namesOf(inputs) });
    const idle = node.muted || node.type === 'include' || enabled;
    if (idle) this.writeEmptyPorts(node, ports, writer.input, outer);

    if (boxes) {
      if (node === boxes.at(-1)) this.writeRuleBoxes(boxes, writer);
    } else if (!node.muted && this.inspection?.rewrite?.(node, writer)) {
      // The inspection has written it.
    } else if (node.type === 'destination' && this.inspection) {
      if (Array.isArray(node.values.columns) && node.values.columns.length > 0) {
        writer.assign(
          call(
            `${writer.input}.select`,
            node.values.columns.map((name) => writer.column(asText(name))),
          ),
        );
      }
    } else if (!node.muted) {
      const own = (member: JobNode): NodeWriter =>
        member === node ? writer : { ...writer, ...fields.writerFor(`node.member(${quote(member.id)})`) };
      this.writeTransforms(
        run.map((member) => [member.values, own(member)]),
        writer,
        () => frame.name,
      );
    }
    if (node.type === 'checkpoint' && !enabled) frame.mayNotRepeat = false;
    this.finish(node, frame, ports, [...new Set([...outer, ...frame.stops])]);
  }

  private framesInto({ links }: JobNode): Map<Handle, Frame> {
    return new Map(
      links.flatMap(({ handle, from }): [Handle, Frame][] => {
        const frame = this.frames.get(from);
        return frame ? [[handle, frame]] : [];
      }),
    );
  }

  /** The named ports whose rows the script needs. */
  private portsOf(node: JobNode, { stops }: Frame): Map<string, Frame> {
    const used = (entryOf(node.type)?.outputs ?? []).flatMap(({ port }) =>
      port && this.plan.usesPort(node, port) ? [port] : [],
    );
    return new Map(
      used.map((port) => [port, { name: this.names.fresh(`${node.id}_${port}`, 'rows'), stops, mayNotRepeat: false }]),
    );
  }

  /** A node that does nothing passes every row on, which leaves none for its named ports. */
  private writeEmptyPorts(node: JobNode, ports: Map<string, Frame>, input: string, guards: string[]): void {
    for (const { port = '', adds } of entryOf(node.type)?.outputs ?? []) {
      const added = (adds?.(node.values) ?? []).map(({ name, type }): [string, Python] => [name, literal(type)]);
      const rows = call('jg.no_rows', [input, ...(added.length > 0 ? [dictionary(added)] : [])]);
      if (ports.has(port)) this.block.add(chain(`${ports.get(port)?.name} = `, rows), { id: node.id }, guards);
    }
  }

  /** They are written where the last of them is, as only then are all their links known. */
  private writeRuleBoxes(boxes: JobNode[], writer: NodeWriter): void {
    const hasQuarantine = this.job.nodes.some(({ type }) => type.startsWith('quarantine_'));
    if (hasQuarantine && boxes.length < this.plan.ruleRuns.size) {
      throw new CompileError(
        'A quarantine needs all the rules in one run, of which none can be skipped alone. Use a check.',
      );
    }
    const writerOf = (node: JobNode): NodeWriter => ({
      ...writer,
      id: quote(node.id),
      inputs: namesOf(this.framesInto(node)),
    });
    writer.assign(checkRulesPython(this.job, boxes, writer, writerOf));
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

  private finish(node: JobNode, frame: Frame, ports: Map<string, Frame>, guards: string[]): void {
    const add = (code: Python): void => this.block.add(code, { id: node.id }, guards);
    const outputs = new Map([
      [node.id, frame],
      ...[...ports].map(([port, rows]) => [linkTo(node.id, port), rows] as const),
    ]);
    for (const [link, rows] of outputs) this.frames.set(link, rows);
    if (this.inspection) {
      for (const [asked, link] of this.plan.inspected) {
        const shown = outputs.get(link);
        const statement = shown && this.inspection.statement(asked, shown.name, this.values);
        if (statement) add(statement);
      }
    }
    for (const [link, rows] of outputs) {
      const cut = this.cuts.get(link);
      if (!cut) continue;
      const code = this.inspection?.cut?.(rows.name, cut.python) ?? cut.python(rows.name);
      this.block.add(chain(`${rows.name} = `, code), { id: node.id }, guards, cut.comment);
      rows.mayNotRepeat &&= !cut.fixesRows;
    }
    if (!this.isJudging) return;
    if (this.plan.counted.has(node)) add(call('jg.count_source', ['node', frame.name]));
    if (frame.mayNotRepeat && this.plan.isReadTwice(node)) {
      add(`${frame.name} = node.output = jg.materialize(run, ${frame.name})`);
      frame.mayNotRepeat = false;
    }
    if (!this.inspection) this.expectRows(node, frame).forEach(add);
  }

  /** Keeps an empty source, or a batch with no valid row, from replacing data. */
  private expectRows(node: JobNode, frame: Frame): Python[] {
    const drops = entryOf(node.type)?.dropsInvalidRows?.(node.values);
    if (!drops && !startsFlow(node)) return [];
    const quarantines = this.job.nodes.filter(({ type }) => type === 'quarantine_valid');
    if (!drops && node.values.allow_empty) {
      const snapshots = Object.values(dependentsOf(node, this.plan.graph, quarantines, takesSnapshot)).flat();
      return snapshots.length > 0 ? [call('run.plan.may_be_emptied.update', [literal(snapshots)])] : [];
    }
    // A full refresh replaces what incremental sources feed.
    const mayBeReplaced = (output: JobNode): boolean => replaces(output) || this.fed.has(output.id);
    const { sure, unsure } = dependentsOf(node, this.plan.graph, quarantines, mayBeReplaced);
    if (sure.length + unsure.length === 0) return [];
    return [
      call('jg.expect_rows', ['node', frame.name], {
        needed_by: sure.length > 0 ? literal(sure) : undefined,
        may_empty: unsure.length > 0 ? literal(unsure) : undefined,
        valid_of: drops ? this.frames.get(node.input)?.name : undefined,
      }),
    ];
  }

  private writerFor(node: JobNode, run: JobNode[], frame: Frame, place: Place): NodeWriter {
    const { guards, outer, fields, ports, inputs } = place;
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
    const ownName = (): string => {
      if (frame.name === input.name) {
        frame.name = this.names.fresh(node.id, 'rows');
        if (guards.length > outer.length) this.block.add(`${frame.name} = ${input.name}`, undefined, outer);
      }
      return frame.name;
    };
    const writer: NodeWriter = {
      ...this.values,
      ...fields.writerFor('node'),
      id: quote(node.id),
      format: (name) => {
        const format = this.values.format(name);
        return { ...format, target: this.options.standIns?.target(node) ?? format.target };
      },
      input: input.name,
      second: inputs.get('with') ?? '',
      inputs,
      isInspecting: this.inspection !== undefined,
      isJudging: this.isJudging,
      statement,
      assign: (code) => {
        const replaced = startsFlow(node)
          ? (this.options.standIns ?? this.inspection)?.source?.(node, code)
          : undefined;
        statement(chain(`${ownName()} = node.output = `, replaced ?? code));
      },
      assignPorts: (code) => {
        const names = (entryOf(node.type)?.outputs ?? []).map(({ port }) =>
          port ? (ports.get(port)?.name ?? '_') : ownName(),
        );
        statement(chain(`${names.join(', ')} = `, code));
      },
      usesPort: (port) => ports.has(port),
      namesChangeColumns: () => namesChangeColumns(this.job),
      repeatable: (condition) => (this.inspection || isRepeatable(condition, 'condition') ? undefined : 'False'),
      report: () => {
        const report = this.job.nodes.find(({ type }) => type === 'report');
        if (!report) return {};
        return {
          report: this.inspection ? undefined : targetPython(report.values, { ...writer, id: quote(report.id) }),
          source: quote(this.plan.sourceOf(node).id),
        };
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
      aside: (path, transforms) => {
        const shown = transforms.length > 0 ? this.names.fresh(`${node.id}_shown`, 'rows') : input.name;
        let current = input.name;
        const assign = (code: Python): void => statement(chain(`${(current = shown)} = node.output = `, code));
        for (const [index, transform] of transforms.entries()) {
          const alone = { input: current, inputs: new Map([['input', current]]), usesPort: () => false };
          const own = { ...writer, ...fields.writerFor('node', [...path, index]), ...alone, assign };
          this.writeTransforms([[transform, own]], own, () => current);
        }
        return shown;
      },
    };
    return writer;
  }

  /** The variable that says whether a transform with `skip_if_false` runs, set where it is first needed. */
  private enabledFlag(node: JobNode): string {
    let flag = this.enabledFlags.get(node);
    if (flag === undefined) {
      flag = this.names.fresh(`${node.id}_enabled`, 'flag');
      const conditions = [...(node.includeConditions ?? []), node.values.skip_if_false].filter(
        (each) => each !== undefined,
      );
      // Where the transform cannot be reached, a variable in its condition may have no value.
      const reached = [
        ...(this.frames.get(mainLinkOf(node)?.from)?.stops ?? []),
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
