import { withIgnoreFixes } from '../../core/diagnostics/framework/ignoring';
import type { Problem } from '../../core/diagnostics/framework/problem';
import type { FileModel } from '../../core/service/file-model';
import { configFilesAbove } from '../../runner/config/find-clusters';
import { ignoredByProject } from '../../runner/config/project-lint';
import type { DocumentSource } from './document-kind';

/** The codes that the document's project turns off. Undefined where there is no `jobgraph.json`. */
export async function followProject({ files, folder }: DocumentSource): Promise<string[] | undefined> {
  if (folder === undefined) return undefined;
  // To ask for each place where the project's file could be is to be told when one appears or changes.
  for (const file of configFilesAbove(folder)) if (await files.stat(file)) break;
  return ignoredByProject(folder);
}

export function ignorableProblems(
  { problems, json }: Pick<FileModel, 'problems' | 'json'>,
  hasProject: boolean,
): Problem[] {
  return problems.map((problem) => withIgnoreFixes(problem, json.value, hasProject));
}
