import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { NotebookError, parseNotebook, runnableCells } from '../../core/pipeline/model/notebook';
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
  /** Why a step would refuse this version. */
  warning: string | undefined;
}

/** Freezes a saved notebook as its next version. Rejects with a `PlainError`. */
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
  return { version, file, isNew, warning: refusalOf(notebook) };
}

async function readDraft(draft: string): Promise<JsonObject> {
  const refusal = (cause: string): PlainError => new PlainError('config', `${draft} cannot be published. ${cause}`);
  if (!/\.ipynb$/i.test(draft)) throw refusal('Name an .ipynb file.');
  if (isPublishedFile(draft)) throw refusal('It is a published version already. Publish its draft.');
  try {
    return parseNotebook(new TextDecoder().decode(await readFile(draft)));
  } catch (error) {
    throw refusal(
      error instanceof NotebookError
        ? error.message
        : `It cannot be read (${(error as NodeJS.ErrnoException).code}). Check the path.`,
    );
  }
}

function refusalOf(notebook: JsonObject): string | undefined {
  try {
    runnableCells(notebook);
    return undefined;
  } catch (error) {
    if (error instanceof NotebookError) return error.message;
    throw error;
  }
}
