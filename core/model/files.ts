export interface FileFacts {
  size: number;
  isFolder: boolean;
  modified: number;
}

/** How core reads the files that a job names. A relative path starts at the job file's folder. */
export interface JobFiles {
  /** Undefined where there is no such local file. */
  stat(path: string): Promise<FileFacts | undefined>;
  /** The names in a folder; none where there is no such folder. */
  list(path: string): Promise<string[]>;
  /** The bytes from `start` up to `end`, or up to the end of the file if that comes first. */
  read(path: string, start: number, end: number): Promise<Uint8Array>;
}

export const NO_FILES: JobFiles = {
  stat: () => Promise.resolve(undefined),
  list: () => Promise.resolve([]),
  read: () => Promise.resolve(new Uint8Array()),
};
