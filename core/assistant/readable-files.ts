import { optionOf } from '../catalog/formats/options';
import type { JobFiles } from '../job/files';
import type { Job, JobNode } from '../job/job';
import { asText } from '../job/json';

const DATA_FILE = /\.(csv|tsv|json|jsonl|ndjson|parquet)$/i;

/** The fixed part of a pattern, under which all its matches lie. */
const rootOf = (path: string): string => path.replace(/[^/\\]*[*?[{][^]*$/, '').replace(/[/\\]+$/, '');
const isPlain = (path: string): boolean => !/^[/\\~]|:|(^|[/\\])\.[^/\\]/.test(path);
const readersIn = ({ nodes }: Job): JobNode[] => nodes.filter(({ type }) => type === 'source' || type === 'include');
const readingOf = ({ values }: JobNode): string =>
  JSON.stringify([values.format, values.path, values.options, values.skip_rows]);

/**
 * A check takes a line of a file for a source's columns, and those go to the model. So what the model chose is read only
 * if it is a data file below the job's folder, or one that the user's `own` job or request `named`; and then only its header.
 */
export function readableFiles(files: JobFiles, draft: Job, own: Job, named: readonly string[]): JobFiles {
  const roots = [...named, ...readersIn(own).map(({ values }) => asText(values.path))].map(rootOf).filter(Boolean);
  const isNamed = (path: string): boolean =>
    roots.some((root) => path === root || (path.startsWith(`${root}/`) && isPlain(path.slice(root.length + 1))));
  const ownReadings = new Set(readersIn(own).map(readingOf));
  const chosenAsCsv = readersIn(draft).filter(
    (node) => /csv/i.test(asText(node.values.format)) && !ownReadings.has(readingOf(node)),
  );
  // As CSV, any first line is a header: that of a JSON file, or a row that skipped lines have made the first.
  const showsARow = (path: string): boolean =>
    chosenAsCsv.some(({ values }) => {
      const skipsLines =
        values.skip_rows ||
        ['comment', 'lineSep', 'quote', 'multiLine'].some((option) => optionOf(values, option) !== undefined);
      return path.startsWith(rootOf(asText(values.path))) && (skipsLines || !/\.[ct]sv$/i.test(path));
    });
  const mayRead = (path: string): boolean =>
    (isNamed(path) || (isPlain(path) && DATA_FILE.test(path))) && !showsARow(path);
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
