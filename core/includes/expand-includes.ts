import type { JobFiles } from '../model/files';
import { readNode, type Job, type JobNode } from '../model/job';
import { asText } from '../syntax/json';
import { lineAt, MAX_FILE_CHARACTERS, parseJson } from '../syntax/json-document';
import { ImportError, NodeImporter } from './node-importer';
import { withImpliedViews } from '../model/implied-views';
import { relinked } from '../model/links';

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
      nodes.push(...(expands ? await transformsOf(node, files, ids) : [node]));
    } catch (error) {
      if (!(error instanceof ImportError)) throw error;
      faults.push({ node, message: error.message });
      nodes.push(node);
    }
  }
  return { job: { ...job, nodes: nodes.length > job.nodes.length ? withImpliedViews(nodes) : nodes }, faults };
}

async function transformsOf(include: JobNode, files: JobFiles, ids: Set<string>): Promise<JobNode[]> {
  const path = asText(include.values.path);
  const facts = await files.stat(path);
  if (!facts || facts.isFolder)
    throw new ImportError(`There is no file ${path}. The path starts at the job file’s folder.`);
  const { value, text, syntaxErrors } = parseJson(
    new TextDecoder().decode(await files.read(path, 0, MAX_FILE_CHARACTERS + 1)),
  );
  const [broken] = syntaxErrors;
  if (broken) throw new ImportError(`${path}, line ${lineAt(text, broken.offset)}: ${broken.message}`);

  const importer = new NodeImporter(
    { rebase: (same) => same, idPrefix: `${include.id}/`, keepsUnknownKeys: true },
    ids,
  );
  const last = importer.transforms(
    Array.isArray(value) || value === undefined ? value : [value],
    include.input ?? '',
    path,
  );
  if (importer.nodes.some(({ type }) => type === 'include')) {
    throw new ImportError(`${path} includes another file, which only a job can do. Include both from the job.`);
  }
  const condition = include.values.skip_if_false;
  const transforms = importer.nodes.map((values): JobNode => {
    const inherits = condition !== undefined && values.type !== 'source';
    const own = values.skip_if_false;
    const node = readNode(inherits ? { ...values, skip_if_false: own ?? condition } : values, include.index);
    return { ...node, includedBy: include.id, includeCondition: own === undefined ? undefined : condition };
  });
  return [...transforms, relinked(include, ({ handle, from }) => (handle === 'input' ? last : from))];
}
