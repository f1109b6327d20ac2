/** The frozen versions of `name.ipynb`, which lie beside it as `name.versions/v1.ipynb` and so on. Those of `name.py` are in `name.py.versions`. */
import type { JobFiles } from '../../model/files';
import { asList, asObject, withoutUndefined, type JsonObject } from '../../syntax/json';
import { MAX_FILE_CHARACTERS } from '../../syntax/json-document';
import { languageOf, NotebookError, parseNotebook, sourceOf } from './notebook';

const PUBLISHED_FORMAT = 1;

const versionsFolder = (draft: string): string => `${draft.replace(/\.ipynb$/i, '')}.versions`;

export const versionPath = (draft: string, version: number): string => `${versionsFolder(draft)}/v${version}.ipynb`;

export const draftOfVersions = (stem: string): string => (/\.(py|sql)$/i.test(stem) ? stem : `${stem}.ipynb`);

export const isPublishedFile = (file: string): boolean => /\.versions[/\\]v\d+\.ipynb$/.test(file);

/** In rising order. */
export async function publishedVersions(draft: string, files: JobFiles): Promise<number[]> {
  const names = await files.list(versionsFolder(draft));
  return names
    .flatMap((name) => /^v([1-9]\d*)\.ipynb$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

/** The draft without its outputs, sealed as a version. */
export async function freeze(draft: JsonObject, version: number, at: Date): Promise<string> {
  const cells = asList(draft.cells)
    .map(asObject)
    .map((cell) => {
      const { vscode, language } = asObject(cell.metadata);
      const emptied = cell.cell_type === 'code' && { execution_count: null, outputs: [] };
      return withoutUndefined({ ...cell, metadata: withoutUndefined({ vscode, language }), ...emptied });
    });
  // Other metadata, such as the state of widgets, may hold rows.
  const { kernelspec, language_info: info } = asObject(draft.metadata);
  const seal = {
    format: PUBLISHED_FORMAT,
    version,
    published_at: at.toISOString(),
    sha256: await digestOf(draft, version),
  };
  const metadata = withoutUndefined({ kernelspec, language_info: info, jobgraph: seal });
  return `${JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: draft.nbformat_minor ?? 4 }, null, 1)}\n`;
}

/** Covers what the cells say and not how the file is spaced, so that git's line ends alter nothing. */
export async function digestOf(notebook: JsonObject, version: number): Promise<string> {
  const cells = asList(notebook.cells)
    .map(asObject)
    .map((cell) => [cell.cell_type, cell.cell_type === 'code' ? languageOf(cell, notebook) : '', sourceOf(cell)]);
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(JSON.stringify([version, cells])));
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** A published version, as long as it is as it was published. */
export async function readPublished(draft: string, version: number, files: JobFiles): Promise<JsonObject> {
  const path = versionPath(draft, version);
  const altered = new NotebookError(
    `${path} was altered after it was published. Restore it from git, or publish a new version.`,
  );
  const text = new TextDecoder().decode(await files.read(path, 0, MAX_FILE_CHARACTERS));
  let notebook: JsonObject;
  try {
    notebook = parseNotebook(text);
  } catch {
    throw altered;
  }
  const seal = asObject(asObject(notebook.metadata).jobgraph);
  if (Number(seal.format) > PUBLISHED_FORMAT)
    throw new NotebookError(`A newer Jobgraph published ${path}. Update Jobgraph to run it.`);
  if (seal.sha256 !== (await digestOf(notebook, version))) throw altered;
  return notebook;
}
