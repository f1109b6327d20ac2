/** Reads the Python that a job's nodes call, so that a script can carry it to any cluster. None of it is run here. */
import type { JobFiles } from '../model/files';
import type { Job, PythonFiles } from '../model/job';
import { asText } from '../syntax/json';
import { importsIn } from '../syntax/python-code';

export const MAX_PYTHON_BYTES = 2_000_000;

export async function withPythonFiles(job: Job, files: JobFiles): Promise<Job> {
  const python = new Map<string, PythonFiles>();
  for (const { type, values } of job.nodes) {
    const file = asText(values.file);
    if (type === 'python' && file.endsWith('.py') && !python.has(file)) python.set(file, await readFrom(file, files));
  }
  return python.size > 0 ? { ...job, python } : job;
}

/** The file, and the modules that it imports from its own folder. */
async function readFrom(entry: string, files: JobFiles): Promise<PythonFiles> {
  const root = entry.replace(/[^/\\]*$/, '');
  const sources = new Map<string, string>();
  const wanted = new Set([entry]);
  let bytes = 0;
  for (const file of wanted) {
    const facts = await files.stat(file);
    if (!facts || facts.isFolder) continue;
    if ((bytes += facts.size) > MAX_PYTHON_BYTES) return { sources, isTooLarge: true };
    const source = new TextDecoder().decode(await files.read(file, 0, facts.size)).replace(/\r\n?/g, '\n');
    sources.set(file, source);
    const ownPackage = file.slice(root.length).split('/').slice(0, -1);
    for (const name of importsIn(source)) for (const path of pathsOf(name, ownPackage)) wanted.add(root + path);
  }
  return { sources, isTooLarge: false };
}

/** The files that an import would run, if they exist. */
function pathsOf(name: string, ownPackage: string[]): string[] {
  const dots = /^\.*/.exec(name)?.[0].length ?? 0;
  const start = dots > 0 ? ownPackage.slice(0, Math.max(0, ownPackage.length - dots + 1)) : [];
  const parts = [...start, ...name.split('.').filter(Boolean)];
  return parts.flatMap((_, at) => ['.py', '/__init__.py'].map((ending) => parts.slice(0, at + 1).join('/') + ending));
}
