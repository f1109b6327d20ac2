/** A project held in memory, with its index. */
import { posix } from 'node:path';
import type { JobFiles } from '../../core/model/files';
import { JOB_SUFFIX } from '../../core/model/job';
import type { KnownClusters } from '../../core/pipeline/model/lint-context';
import { isPipelineFile } from '../../core/pipeline/model/pipeline';
import { ProjectIndex } from '../../core/project/project-index';
import { jobFile, pipelineFile } from '../../core/project/units';
import { DocumentService } from '../../core/service/document-service';
import { jobModel } from '../../core/service/job/job-model';
import { pipelineModel } from '../../core/service/pipeline/pipeline-model';
import { printJob } from '../../core/syntax/print-json';
import type { JsonObject } from '../../core/syntax/json';
import { marked } from './lint';
import type { Files } from './scratch';

export const ROOT = '/project';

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
    for (const name of this.documents.filter((document) => document in files)) {
      const [file, model] = [`${ROOT}/${name}`, await this.modelOf(name)];
      this.index.set(file, 'linted' in model ? jobFile(file, model.linted) : pipelineFile(file, model.pipeline));
    }
    this.index.settled();
    return this;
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

  modelOf(name: string, text = this.text(name)) {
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
