import type { JobFiles } from '../model/files';
import { withImpliedViews } from '../model/implied-views';
import { MAX_NODES, readNode, type Job, type JobNode } from '../model/job';
import { linkAt, linkTo, namedHandle, relinked, rewriteLinks } from '../model/links';
import { asObject, asText, isObject, withoutUndefined, type Json } from '../syntax/json';
import { lineAt, MAX_FILE_CHARACTERS, parseJson } from '../syntax/json-document';
import { IncludeParams } from './include-params';
import { ImportError, NodeImporter } from './node-importer';

const MAX_DEPTH = 20;

export interface Expansion {
  /** Each `include` follows the transforms that it brought in, and passes their rows on. */
  job: Job;
  /** The includes whose file cannot be used. Such a node stays as it is. */
  faults: { node: JobNode; message: string }[];
}

export async function expandIncludes(job: Job, files: JobFiles): Promise<Expansion> {
  const faults: Expansion['faults'] = [];
  const ids = new Set(job.nodes.map(({ id }) => id));
  const nodes: JobNode[] = [];
  for (const node of job.nodes) {
    try {
      const expands =
        node.type === 'include' && !node.muted && node.input !== undefined && asText(node.values.path) !== '';
      nodes.push(...(expands ? await new IncludeExpander(node, files, ids).expand() : [node]));
    } catch (error) {
      if (!(error instanceof ImportError)) throw error;
      faults.push({ node, message: error.message });
      nodes.push(node);
    }
  }
  return { job: { ...job, nodes: nodes.length > job.nodes.length ? withImpliedViews(nodes) : nodes }, faults };
}

/** Expands one of a job's includes, with those inside it. */
class IncludeExpander {
  private readonly stepsByPath = new Map<string, Json | undefined>();

  constructor(
    private readonly top: JobNode,
    private readonly files: JobFiles,
    private readonly ids: Set<string>,
  ) {}

  async expand(): Promise<JobNode[]> {
    const nodes = await this.nodesOf(this.top, [asText(this.top.values.path)], []);
    return [...this.invalidRows(nodes), ...nodes];
  }

  /** `trail` is the files that lead to this one, and then its own. `outer` is the conditions of their includes. */
  private async nodesOf(include: JobNode, trail: string[], outer: Json[]): Promise<JobNode[]> {
    const path = trail.at(-1) ?? '';
    const importer = new NodeImporter(
      { rebase: (same) => same, idPrefix: `${include.id}/`, isIncluded: true },
      this.ids,
    );
    const steps = this.stepsByPath.get(path) ?? (await this.stepsIn(path, trail.length > 1));
    this.stepsByPath.set(path, steps);
    const last = importer.transforms(
      Array.isArray(steps) ? steps.map((step) => withInputsOf(include, step, path)) : steps,
      include.input ?? '',
      path,
    );
    const params = new IncludeParams(asObject(include.values.params));
    const conditions = [...outer, include.values.skip_if_false].filter((each) => each !== undefined);

    const nodes: JobNode[] = [];
    for (const step of importer.nodes) {
      // Its links are ids, which are never filled in.
      const { links, input, with: second } = readNode(step, include.index);
      const node = {
        ...readNode({ ...params.fill(step), id: step.id }, include.index),
        links,
        input,
        with: second,
        includedBy: this.top.id,
      };
      if (node.type !== 'include' || node.muted)
        nodes.push(node.type === 'source' ? node : underConditions(node, conditions));
      else nodes.push(...(await this.nodesOf(node, this.trailTo(node, trail), conditions)));
    }
    const [unused] = params.unused;
    if (unused !== undefined)
      throw new ImportError(`${path} does not use {${unused}}. Correct that name in "params", or remove it.`);
    return [...nodes, relinked(include, ({ handle, from }) => (handle === 'input' ? last : from))];
  }

  private trailTo(nested: JobNode, trail: string[]): string[] {
    const outer = trail.at(-1) ?? '';
    const path = besideFile(outer, asText(nested.values.path));
    if (trail.map((each) => besideFile('', each)).includes(path))
      throw new ImportError(
        `The files include each other: ${[...trail, path].join(' → ')}. Remove one of those steps.`,
      );
    if (trail.length >= MAX_DEPTH || this.ids.size > MAX_NODES)
      throw new ImportError(
        `Includes may nest ${MAX_DEPTH} deep and bring in ${MAX_NODES.toLocaleString('en')} steps, and ${outer} goes past that. Use fewer.`,
      );
    return [...trail, path];
  }

  private async stepsIn(path: string, isNested: boolean): Promise<Json | undefined> {
    const facts = await this.files.stat(path);
    const start = isNested ? 'the folder of the file that includes it' : 'the job file’s folder';
    if (!facts || facts.isFolder) throw new ImportError(`There is no file ${path}. The path starts at ${start}.`);
    const { value, text, syntaxErrors } = parseJson(
      new TextDecoder().decode(await this.files.read(path, 0, MAX_FILE_CHARACTERS + 1)),
    );
    const [broken] = syntaxErrors;
    if (broken) throw new ImportError(`${path}, line ${lineAt(text, broken.offset)}: ${broken.message}`);
    return Array.isArray(value) || value === undefined ? value : [value];
  }

  /** Links to the include's port lead to this node, as its id is their whole text. */
  private invalidRows(nodes: JobNode[]): JobNode[] {
    const id = linkTo(this.top.id, 'invalid');
    const [input, ...others] = nodes.flatMap((node) =>
      ['check', 'validate_schema'].includes(node.type) ? [linkTo(node.id, 'invalid')] : [],
    );
    if (input === undefined || this.ids.has(id)) return [];
    const values = { id, type: 'concat', input, with: others, allow_missing_columns: true };
    return [{ ...readNode(values, this.top.index), includedBy: this.top.id }];
  }
}

/** A step's own links name the include's `inputs`, so that it reads nothing that the canvas does not draw. */
function withInputsOf(include: JobNode, step: Json, path: string): Json {
  if (!isObject(step)) return step;
  return rewriteLinks(step, ({ handle, from }) => {
    const link = handle === 'input' ? from : linkAt(include, namedHandle(from));
    if (link === undefined) throw new ImportError(`${path} reads "${from}". Link that name in the include’s "inputs".`);
    return link;
  });
}

function underConditions(node: JobNode, conditions: Json[]): JobNode {
  // A rule box has no such field.
  const inherits = node.values.skip_if_false === undefined && node.type !== 'rule';
  const others = inherits ? conditions.slice(0, -1) : conditions;
  const values = inherits ? withoutUndefined({ ...node.values, skip_if_false: conditions.at(-1) }) : node.values;
  return { ...node, values, includeConditions: others.length > 0 ? others : undefined };
}

/** The path from the job's folder to what `file` calls `path`. */
function besideFile(file: string, path: string): string {
  if (/^([/\\]|\w+:)/.test(path)) return path;
  const parts: string[] = [];
  for (const part of [...file.split(/[/\\]/).slice(0, -1), ...path.split(/[/\\]/)]) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}
