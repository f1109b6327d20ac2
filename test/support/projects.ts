/** A project held in memory, with its index. */
import { posix } from 'node:path';
import { applyTextEdits } from '../../core/edit/pieces';
import type { JobFiles } from '../../core/model/files';
import { JOB_SUFFIX } from '../../core/model/job';
import type { KnownClusters } from '../../core/pipeline/model/lint-context';
import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import { freeze } from '../../core/pipeline/model/published';
import { ProjectIndex } from '../../core/project/project-index';
import type { FilePlace, TextCaret } from '../../core/project/refactor/places-in-files';
import { renameColumn } from '../../core/project/refactor/rename-column';
import { loadProjectFile } from '../../core/project/units';
import { DocumentService } from '../../core/service/document-service';
import { jobModel } from '../../core/service/job/job-model';
import { pipelineModel } from '../../core/service/pipeline/pipeline-model';
import { printJob } from '../../core/syntax/print-json';
import type { JsonObject } from '../../core/syntax/json';
import { parseJson } from '../../core/syntax/json-document';
import { locate } from '../../core/syntax/locate';
import { marked } from './lint';
import type { Files } from './scratch';

export const ROOT = '/project';

const nameIn = (file: string): string => posix.relative(ROOT, file);

export class Project {
  readonly index = new ProjectIndex();
  readonly files: Record<string, string | Uint8Array> = {};

  constructor(private readonly clusters?: KnownClusters) {}

  static of = (files: Files, clusters?: KnownClusters): Promise<Project> => new Project(clusters).write(files);

  get documents(): string[] {
    return Object.keys(this.files).filter((name) => name.endsWith(JOB_SUFFIX) || isPipelineFile(name));
  }

  async write(files: Files): Promise<this> {
    for (const [name, content] of Object.entries(files)) {
      const isBytes = typeof content === 'string' || content instanceof Uint8Array;
      this.files[name] = isBytes ? content : printJob(content as JsonObject);
    }
    for (const name of this.documents.filter((document) => document in files))
      this.index.set(`${ROOT}/${name}`, await this.load(name));
    this.index.settled();
    return this;
  }

  /** Writes only the files that differ. */
  change(files: Record<string, string | JsonObject>): Promise<this> {
    const differs = ([name, content]: [string, string | JsonObject]): boolean =>
      this.files[name] !== (typeof content === 'string' ? content : printJob(content));
    return this.write(Object.fromEntries(Object.entries(files).filter(differs)));
  }

  text = (name: string): string => String(this.files[name]);

  open = async (name: string): Promise<DocumentService> => new DocumentService(await this.modelOf(name));

  /** Its errors and warnings, each as `file severity code word`. */
  async problems(): Promise<string[]> {
    const found: string[] = [];
    for (const name of this.documents) {
      for (const problem of (await this.modelOf(name)).problems.filter(({ severity }) => severity !== 'info'))
        found.push(
          `${name.replace(/\..*/, '')} ${problem.severity} ${problem.code} ${marked(this.text(name), problem)}`,
        );
    }
    return found;
  }

  /** Each job or pipeline that has such a passage outside a schema, with the first. */
  find(passage: RegExp): [name: string, passage: string][] {
    return this.documents.flatMap((name): [string, string][] => {
      const [found] = passage.exec(this.text(name).replace(/"schema".*/, '')) ?? [];
      return found ? [[name, found]] : [];
    });
  }

  /** The caret at the `▮` in a passage of a file. */
  async caret(name: string, passage: string): Promise<{ service: DocumentService; offset: number; caret: TextCaret }> {
    const start = this.text(name).indexOf(passage.replace('▮', ''));
    if (start < 0) throw new Error(`${name} has no ${passage}: ${this.text(name)}`);
    const [service, offset] = [await this.open(name), start + passage.indexOf('▮')];
    return { service, offset, caret: { file: `${ROOT}/${name}`, ...service.textCaretAt(offset)! } };
  }

  /** Renames the column at the `▮`, and gives the notes. */
  async rename(name: string, passage: string, to: string): Promise<string[]> {
    const { files, notes } = (await renameColumn(this.index, (await this.caret(name, passage)).caret, to, {
      textOf: async (file) => this.files[nameIn(file)]?.toString(),
      load: (file, text) => this.load(nameIn(file), text),
    }))!;
    await this.write(
      Object.fromEntries(files.map(({ file, text, edits }) => [nameIn(file), applyTextEdits(text, edits)])),
    );
    return notes;
  }

  /** As `file word`. */
  shown(place: FilePlace): string {
    const text = this.text(nameIn(place.file));
    return `${nameIn(place.file).replace(/\..*/, '')} ${marked(text, { span: locate(parseJson(text), place.path, place) })}`;
  }

  private load = (name: string, text = this.text(name)) =>
    loadProjectFile(`${ROOT}/${name}`, text, this.filesAt(posix.dirname(`${ROOT}/${name}`)));

  private modelOf(name: string, text = this.text(name)) {
    const file = `${ROOT}/${name}`;
    const folder = posix.dirname(file);
    return isPipelineFile(name)
      ? pipelineModel(text, this.filesAt(folder), this.clusters, undefined, this.index.factsOfPipeline(file))
      : jobModel(text, this.filesAt(folder), 'test', { folder, project: this.index.factsOfJob(file) });
  }

  private filesAt(folder: string): JobFiles {
    const nameOf = (path: string): string => posix.relative(ROOT, posix.resolve(folder, path));
    const bytesOf = (path: string): Buffer | undefined =>
      Object.hasOwn(this.files, nameOf(path)) ? Buffer.from(this.files[nameOf(path)]!) : undefined;
    const list = (path: string): string[] => {
      const prefix = nameOf(path) && `${nameOf(path)}/`;
      const inside = Object.keys(this.files).filter((name) => name.startsWith(prefix));
      return [...new Set(inside.map((name) => name.slice(prefix.length).replace(/\/.*/, '')))];
    };
    return {
      async stat(path) {
        const size = bytesOf(path)?.length;
        const exists = size !== undefined || list(path).length > 0;
        return exists ? { size: size ?? 0, isFolder: size === undefined, modified: 0 } : undefined;
      },
      list: async (path) => list(path),
      read: async (path, start, end) => bytesOf(path)!.subarray(start, end),
    };
  }
}

/** A job of one flow, whose nodes are `in`, `s1`, `s2`… and `out`. A text stands for a Delta table. */
export function chain(
  source: string | JsonObject,
  transforms: JsonObject[],
  output: string | JsonObject,
  top?: JsonObject,
): JsonObject {
  const at = (place: string | JsonObject): JsonObject => ({
    format: 'delta',
    ...(typeof place === 'string' ? { path: place } : place),
  });
  const ids = ['in', ...transforms.map((_, index) => `s${index + 1}`)];
  const nodes = [
    { id: 'in', type: 'source', ...at(source) },
    ...transforms.map((values, index) => ({ id: ids[index + 1], type: values.type, input: ids[index], ...values })),
    { id: 'out', type: 'destination', input: ids.at(-1), ...at(output) },
  ];
  return { version: 1, ...top, nodes };
}

/** Its steps are named after their jobs or tables. A text is a job's file, and a pair a table with its query. */
export function pipelineOf(...steps: (string | [table: string, query: string] | JsonObject)[]): JsonObject {
  const stepOf = (step: (typeof steps)[number]): JsonObject => {
    if (typeof step === 'string')
      return { id: step.replace(/\..*/, ''), layer: step.replace(/[._].*/, ''), type: 'job', job: step };
    if (!Array.isArray(step)) return step;
    const [layer, table] = step[0].split('.');
    return { id: `${layer}_${table}`, layer, type: 'sql', query: step[1], table };
  };
  return { version: 1, name: 'test', warehouse: 'lake', steps: steps.map(stepOf) };
}

export const published = (...sources: string[]): Promise<string> =>
  freeze(
    { cells: sources.map((source) => ({ cell_type: 'code', source, metadata: {} })), metadata: {} },
    1,
    new Date(0),
  );
