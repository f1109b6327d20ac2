import { CONFIG_FILE } from '../clusters/config';
import type { JobFiles } from '../model/files';
import type { Job, JobNode } from '../model/job';
import { asObject, asText, type Json } from '../syntax/json';

const DATA_FILE = /\.(csv|tsv|json|jsonl|ndjson|parquet)$/i;
const HARMLESS_OPTION = /^(header|inferSchema|decimal|dateFormat|timestampFormat|nullValue|mergeSchema)$/i;

/** The fixed part of a pattern, under which all its matches lie. */
const rootOf = (path: string): string => path.replace(/[^/\\]*[*?[{][^]*$/, '').replace(/[/\\]+$/, '');
const isPlain = (path: string): boolean => !/^[/\\~]|:|(^|[/\\])\.[^/\\]/.test(path);
const readersIn = ({ nodes }: Job): JobNode[] => nodes.filter(({ type }) => type === 'source' || type === 'include');
const readingOf = ({ type, values }: JobNode): string =>
  JSON.stringify([type, values.format, values.path, values.options, values.skip_rows]);

/**
 * A lint pass takes a line of a file for a source's columns, and those go to the model. So what the model chose is read only
 * if it is a data file below the job's folder, or one that the user's `own` job or request `named`; and then only its header.
 */
export function readableFiles(files: JobFiles, draft: Job, own: Job, named: readonly string[]): JobFiles {
  const roots = [...named, ...readersIn(own).map(({ values }) => asText(values.path))].map(rootOf).filter(Boolean);
  const isNamed = (path: string): boolean =>
    roots.some((root) => path === root || (path.startsWith(`${root}/`) && isPlain(path.slice(root.length + 1))));
  const ownReadings = new Set(readersIn(own).map(readingOf));
  const chosen = readersIn(draft).filter((node) => !ownReadings.has(readingOf(node)));
  const mayRead = (path: string): boolean =>
    (isNamed(path) || (isPlain(path) && DATA_FILE.test(path) && !path.toLowerCase().endsWith(CONFIG_FILE))) &&
    chosen.every((node) => !path.startsWith(rootOf(asText(node.values.path))) || showsOnlyNames(node, path));
  const mayList = (path: string): boolean => isNamed(path) || isPlain(path);
  return {
    async stat(path) {
      const facts = mayList(path) ? await files.stat(path) : undefined;
      return facts?.isFolder || mayRead(path) ? facts : undefined;
    },
    list: async (path) => (mayList(path) ? files.list(path) : []),
    read: async (path, start, end) => (mayRead(path) ? files.read(path, start, end) : new Uint8Array()),
  };
}

/** An include's problems quote its values. As CSV any first line is a header, and options can make a row the first. */
function showsOnlyNames({ type, values }: JobNode, path: string): boolean {
  const isHarmless = ([name, value]: [string, Json | undefined]): boolean =>
    /^(sep|delimiter)$/i.test(name) ? /^[,;|\t]$/.test(asText(value)) : HARMLESS_OPTION.test(name);
  const fitsFormat = !/csv/i.test(asText(values.format)) || /\.[ct]sv$/i.test(path);
  return (
    type === 'source' && fitsFormat && !values.skip_rows && Object.entries(asObject(values.options)).every(isHarmless)
  );
}

/** The data files that a request names, each with its format. */
export function filesNamedIn(request: string): { path: string; format: string }[] {
  const words = request.split(/[\s"'`,;()]+/).map((word) => word.replace(/[.:?!]$/, ''));
  return [...new Set(words)].flatMap((path) => {
    const extension = DATA_FILE.exec(path)?.[1]?.toLowerCase();
    return extension
      ? [{ path, format: extension.endsWith('sv') ? 'csv' : extension === 'parquet' ? extension : 'json' }]
      : [];
  });
}
