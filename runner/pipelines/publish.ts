import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { NotebookError, parseNotebook, runnableCells } from '../../core/pipeline/model/notebook';
import { databricksFault } from '../../core/pipeline/model/notebook-advice';
import { isSourceNotebook } from '../../core/pipeline/model/notebook-source';
import {
  digestOf,
  freeze,
  isPublishedFile,
  publishedVersions,
  readPublished,
  versionPath,
} from '../../core/pipeline/model/published';
import type { JsonObject } from '../../core/syntax/json';
import { PlainError } from '../../core/run/failure';
import { diskFiles } from '../system/disk-files';

export interface Publication {
  version: number;
  file: string;
  /** False where the latest version already says the same. */
  isNew: boolean;
}

/** Freezes a saved notebook as its next version, if a step could run it. Rejects with a `PlainError`. */
export async function publishNotebook(draftFile: string): Promise<Publication> {
  const draft = path.resolve(draftFile);
  const notebook = await readDraft(draft);
  const files = diskFiles(path.dirname(draft));
  const latest = (await publishedVersions(draft, files)).at(-1) ?? 0;
  const published = await readPublished(draft, latest, files).catch(() => undefined);
  const isNew = !published || (await digestOf(published, latest)) !== (await digestOf(notebook, latest));
  const version = isNew ? latest + 1 : latest;
  const file = path.normalize(versionPath(draft, version));
  if (isNew) {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, await freeze(notebook, version, new Date()), { flag: 'wx' });
  }
  return { version, file, isNew };
}

async function readDraft(draft: string): Promise<JsonObject> {
  const refusal = (cause: string): PlainError => new PlainError('config', `${draft} cannot be published. ${cause}`);
  const kinds = 'Name an .ipynb file, or a .py or .sql file that Databricks has saved as a notebook.';
  if (!/\.(ipynb|py|sql)$/i.test(draft)) throw refusal(kinds);
  if (isPublishedFile(draft)) throw refusal('It is a published version already. Publish its draft.');
  try {
    const text = new TextDecoder().decode(await readFile(draft));
    if (!/\.ipynb$/i.test(draft) && !isSourceNotebook(text)) throw new NotebookError(kinds);
    const notebook = parseNotebook(text);
    const fault = databricksFault(runnableCells(notebook));
    if (fault) throw new NotebookError(fault);
    return notebook;
  } catch (error) {
    throw refusal(
      error instanceof NotebookError
        ? error.message
        : `It cannot be read (${(error as NodeJS.ErrnoException).code}). Check the path.`,
    );
  }
}
