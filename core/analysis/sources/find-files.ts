/** The local files that Spark would read at a path. */
import type { FileFacts, JobFiles } from '../../model/files';

/** The most files and folders looked at for one source. */
const MAX_VISITS = 64;

export interface DataFile extends FileFacts {
  path: string;
  /** The names in the `name=value` folders between the source's path and the file. */
  partitions: string[];
}

export interface Listing {
  files: DataFile[];
  /** False where there may be more files. */
  all: boolean;
  /** False where a plain subfolder or unequal partitions leave it open what Spark does. */
  regular: boolean;
}

export interface ListingOptions {
  recursive: boolean;
  nameFilter: string;
}

export async function findFiles(files: JobFiles, pattern: string, options: ListingOptions): Promise<Listing> {
  const listing: Listing = { files: [], all: true, regular: true };
  const filter = globPattern(options.nameFilter || '*');
  let visits = 0;
  const mayVisit = (): boolean => (listing.all &&= ++visits <= MAX_VISITS);

  async function walk(path: string, partitions: string[], isRoot: boolean): Promise<void> {
    const facts = await files.stat(path);
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (!facts?.isFolder) {
      if (facts?.size && filter.test(name)) listing.files.push({ ...facts, path, partitions });
      return;
    }
    const partition = isRoot || options.recursive ? undefined : /^([^=]+)=./.exec(name)?.[1];
    if (!isRoot && !options.recursive && !partition) listing.regular = false;
    for (const child of await visibleNames(files, path)) {
      if (!mayVisit()) return;
      await walk(`${path}/${child}`, partition ? [...partitions, unescapePartition(partition)] : partitions, false);
    }
  }

  async function expand(folder: string, segments: string[]): Promise<void> {
    const at = segments.findIndex((segment) => /[*?[{]/.test(segment));
    if (at < 0) return walk(folder + segments.join('/'), [], true);
    const parent =
      folder +
      segments
        .slice(0, at)
        .map((segment) => `${segment}/`)
        .join('');
    const [segment = '', names] = [segments[at], await visibleNames(files, parent || '.')];
    // As in a run, a name that exists as it is written is no pattern.
    const wanted = names.includes(segment) ? undefined : globPattern(segment);
    for (const name of names) {
      if (wanted ? !wanted.test(name) : name !== segment) continue;
      if (!mayVisit()) return;
      await expand(at + 1 < segments.length ? `${parent}${name}/` : parent + name, segments.slice(at + 1));
    }
  }

  await expand('', pattern.replace(/(?<=.)\/$/, '').split('/'));
  listing.regular &&= new Set(listing.files.map((file) => file.partitions.join('/'))).size <= 1;
  return listing;
}

async function visibleNames(files: JobFiles, folder: string): Promise<string[]> {
  return (await files.list(folder)).filter((name) => !/^(?:\.|_[^=]*$)/.test(name)).sort();
}

function unescapePartition(name: string): string {
  return name.replace(/%([\dA-F]{2})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** Hadoop's `*`, `?`, `[a-z]` and `{a,b}`, in one name. It throws on a pattern that it cannot use. */
function globPattern(glob: string): RegExp {
  // Each further star multiplies the time that a failing match can take.
  if ((glob.match(/\*+|\{/g) ?? []).length > 3) throw new Error('The pattern is too costly to try while typing.');
  return new RegExp(`^${globSource(glob)}$`);
}

function globSource(glob: string): string {
  return glob.replace(/\*+|\[[^\]]+\]|\{[^{}]*\}|\W/g, (piece) => {
    if (piece.startsWith('*')) return '.*';
    if (piece.length === 1) return piece === '?' ? '.' : `\\${piece}`;
    if (piece.startsWith('[')) return piece.replace('[!', '[^');
    return `(?:${piece.slice(1, -1).split(',').map(globSource).join('|')})`;
  });
}
