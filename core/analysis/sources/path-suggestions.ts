/** A path that leads nowhere may be a cluster's, or one that another job will write. So only a near miss counts. */
import { formatOf } from '../../catalog/formats/formats';
import type { JobFiles } from '../../model/files';
import type { Job } from '../../model/job';
import { asText } from '../../syntax/json';
import { differOnlyInDigits, closestMatches } from '../../text/spelling';

/** By a source's id, the existing paths that are one slip from its own, which does not exist. */
export type PathSuggestions = ReadonlyMap<string, string[]>;

const PATTERN_OR_URL = /[*?[{<]|^\w{2,}:/;
const SHORTEST_MISTYPED = 4;

export async function suggestPaths({ nodes }: Job, files: JobFiles): Promise<PathSuggestions> {
  const found = new Map<string, string[]>();
  for (const { id, type, values } of nodes) {
    const [format, path] = [formatOf(asText(values.format)), asText(values.path)];
    const isOnDisk = format?.location === 'files' || (format?.location === 'table' && path.includes('/'));
    if (type !== 'source' || !isOnDisk || PATTERN_OR_URL.test(path) || (await files.stat(path))) continue;
    found.set(id, await nearPaths(path, format.format, files));
  }
  return found;
}

async function nearPaths(path: string, extension: string, files: JobFiles): Promise<string[]> {
  for (const { 0: name, index } of path.matchAll(/[^/\\]+/g)) {
    const [folder, rest] = [path.slice(0, index), path.slice(index + name.length)];
    if (await files.stat(folder + name)) continue;
    const paths = nearNames(name, extension, await files.list(folder || '.')).map((near) => folder + near + rest);
    const facts = await Promise.all(paths.map((near) => files.stat(near)));
    return paths.filter((_, at) => facts[at]);
  }
  return [];
}

function nearNames(name: string, extension: string, names: string[]): string[] {
  if (names.includes(name)) return [];
  const others = names.filter((other) => !differOnlyInDigits(other, name));
  const maxEdits = name.replace(/\.\w+$/, '').length < SHORTEST_MISTYPED ? 0 : 1;
  return [...others.filter((other) => other === `${name}.${extension}`), ...closestMatches(name, others, maxEdits)];
}
