import type { JobFiles } from '../model/files';
import type { FieldCompletion } from '../protocol/language';

const MAX_ENTRIES = 200;

/** The files and folders that may follow the part of a local path before the caret. */
export async function pathCompletions(files: JobFiles, text: string, caret: number): Promise<FieldCompletion[]> {
  const start = text.slice(0, caret).lastIndexOf('/') + 1;
  const folder = text.slice(0, start);
  // To look at a path that starts with two slashes is, on Windows, to sign in to another machine.
  if (/:\/\/|[{*]|^[/\\]{2}/.test(folder)) return [];
  const typed = text.slice(start, caret).toLowerCase();
  const slash = text.indexOf('/', caret);
  const names = (await files.list(folder || '.'))
    .filter((name) => !/^[._]/.test(name))
    .sort(
      (first, second) => Number(second.toLowerCase().startsWith(typed)) - Number(first.toLowerCase().startsWith(typed)),
    )
    .slice(0, MAX_ENTRIES);
  return Promise.all(
    names.map(async (name): Promise<FieldCompletion> => {
      const isFolder = (await files.stat(folder + name))?.isFolder;
      return {
        label: name,
        kind: isFolder ? 'folder' : 'file',
        text: name,
        start,
        end: slash < 0 ? text.length : slash,
      };
    }),
  );
}
