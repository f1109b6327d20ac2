import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { ignoredIn, ignoring } from '../../core/diagnostics/framework/ignoring';
import { JsonDraft } from '../../core/edit/json-draft';
import { applyValueIntent } from '../../core/edit/value-edits';
import { PlainError } from '../../core/run/failure';
import { parseJson } from '../../core/syntax/json-document';
import { readDocumentText } from '../system/read-text';
import { configFilesAbove } from './find-clusters';

/** The codes that a folder's `jobgraph.json` turns off, if it has one. Its faults are reported in its own file. */
export async function ignoredByProject(folder: string): Promise<string[] | undefined> {
  const file = configFilesAbove(folder).find(existsSync);
  return file === undefined ? undefined : ignoredIn(parseJson(await readDocumentText(file).catch(() => '')).value);
}

/** Gives the file that it changed. */
export async function ignoreInProject(folder: string, code: string): Promise<string> {
  const file = configFilesAbove(folder).find(existsSync);
  if (file === undefined) throw new PlainError('config', 'This project has no jobgraph.json. Add one first.');
  const json = parseJson(await readDocumentText(file));
  if (ignoredIn(json.value).includes(code)) return file;
  const draft = new JsonDraft(json, {});
  applyValueIntent(draft, [], ignoring(json.value, code));
  await writeFile(file, draft.text());
  return file;
}
