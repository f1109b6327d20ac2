/** A job at one moment, with the files that are part of its logic: what it includes, and the Python that it calls. */
import { fieldsOf } from '../catalog/catalog';
import { expandIncludes } from '../includes/expand-includes';
import { withPythonFiles } from '../includes/python-files';
import type { JobFiles } from '../model/files';
import { parseJob, type JobDocument } from '../model/job';
import { asObject, type Json } from '../syntax/json';
import { parseJson } from '../syntax/json-document';
import { printJson, styleOf } from '../syntax/print-json';
import { canonical } from './same-logic';

export interface CodeFile {
  /** As it is shown: an included file has a step a line, and no comments. */
  text: string;
  /** The same for two files that mean the same. */
  logic: string;
}

export interface JobVersion extends JobDocument {
  /** For each node's id, its files by their paths from the job's folder. */
  code?: ReadonlyMap<string, ReadonlyMap<string, CodeFile>>;
}

export const isPythonFile = (path: string): boolean => path.endsWith('.py');

export const printSteps = (steps: Json): string => printJson(steps, styleOf(''), '', 1);

export async function loadVersion(text: string, files: JobFiles): Promise<JobVersion> {
  const parsed = parseJob(text);
  const code = new Map<string, Map<string, CodeFile>>();
  for (const node of parsed.job.nodes) {
    const own = new Map<string, CodeFile>();
    const recording: JobFiles = {
      ...files,
      async read(path, start, end) {
        const bytes = await files.read(path, start, end);
        own.set(path, codeFile(path, new TextDecoder().decode(bytes)));
        return bytes;
      },
    };
    const { job } = await expandIncludes({ ...parsed.job, nodes: [node] }, recording);
    await withPythonFiles(job, recording);
    if (own.size > 0) code.set(node.id, own);
  }
  return { ...parsed, code };
}

function codeFile(path: string, written: string): CodeFile {
  // A checkout may have other line ends than its commit.
  const text = written.replace(/\r\n?/g, '\n').trimEnd();
  const json = isPythonFile(path) ? undefined : parseJson(text);
  if (json?.value === undefined || json.syntaxErrors.length > 0) return { text, logic: text };
  const steps = [json.value].flat().map(asObject);
  return { text: printSteps(steps), logic: JSON.stringify(steps.map((step) => canonical(fieldsOf(step), step))) };
}
