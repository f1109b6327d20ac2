/** Reads a repository's history. Refs and paths reach git on its standard input or after `--`, so none is an option. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { GitRef } from '../../core/diff/comparison';
import { PlainError } from '../../core/run/failure';
import { MAX_FILE_CHARACTERS } from '../../core/syntax/json-document';
import { foldersUpFrom } from '../system/find-files';

const MAX_OUTPUT_BYTES = 4 * MAX_FILE_CHARACTERS;
const LISTED_REFS = 200;
const LISTED_COMMITS = 30;
const KINDS = { heads: 'branch', remotes: 'remote', tags: 'tag' } as const;

/** The files of one commit. */
export class Revision {
  private readonly files = new Map<string, Promise<Buffer | undefined>>();
  private readonly roots = new Map<string, Promise<string | undefined>>();

  private constructor(
    private readonly root: string,
    readonly commit: string,
  ) {}

  /** What a ref names in the repository that holds `file`. */
  static async of(file: string, ref: string): Promise<Revision> {
    const root = await rootOf(path.dirname(await physical(file)));
    const named = /^[^\p{Cc}]+$/u.test(ref) ? await objectAt(root, ref) : undefined;
    const commit = named && (await objectAt(root, `${named.id}^{commit}`));
    if (commit) return new Revision(root, commit.id);
    const advice = 'Name a branch, a tag or a commit. A shallow clone, as in CI, must fetch it first.';
    throw new PlainError('config', `git knows no commit ${JSON.stringify(ref)}. ${advice}`);
  }

  /** Whether the file lies where the commit could have it. */
  async covers(file: string): Promise<boolean> {
    return !/^\.\.(\/|$)|^\w:/.test(this.pathOf(await physical(file)));
  }

  /** Undefined where the commit has no such file. */
  read(file: string): Promise<Buffer | undefined> {
    const content = this.files.get(file) ?? physical(file).then((real) => this.fetch(real));
    this.files.set(file, content);
    return content;
  }

  private async fetch(file: string): Promise<Buffer | undefined> {
    if (/[\r\n]/.test(file)) return undefined;
    const found = await objectAt(this.root, `${this.commit}:${this.pathOf(file)}`);
    if (found) return found.type === 'blob' ? found.content : undefined;
    const folder = path.dirname(file);
    if (!this.roots.has(folder))
      this.roots.set(
        folder,
        rootOf(folder).catch(() => undefined),
      );
    const submodule = await this.roots.get(folder);
    if (submodule === undefined || submodule === this.root) return undefined;
    const entry = await git(this.root, ['ls-tree', this.commit, '--', this.pathOf(submodule)]);
    const pinned = /^160000 commit (\w+)/.exec(entry.toString())?.[1];
    return pinned === undefined ? undefined : new Revision(submodule, pinned).fetch(file);
  }

  private pathOf(file: string): string {
    return path.relative(this.root, file).replaceAll(path.sep, '/');
  }
}

/** The branches and tags, newest first, and then the commits that changed the file. */
export async function refsOf(file: string): Promise<GitRef[]> {
  const real = await physical(file);
  const root = await rootOf(path.dirname(real));
  const rows = async (args: string[]): Promise<string[][]> =>
    (await git(root, args))
      .toString()
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split('\0'));
  const format = '--format=%(refname)%00%(creatordate:iso-strict)%00%(subject)';
  const places = Object.keys(KINDS).map((place) => `refs/${place}`);
  const refs = await rows(['for-each-ref', '--sort=-creatordate', `--count=${LISTED_REFS}`, format, ...places]);
  const log = ['log', '--no-show-signature', `-${LISTED_COMMITS}`, '--format=%h%x00%cI%x00%s', '--', real];
  const commits = refs.length > 0 ? await rows(log).catch(() => []) : [];
  return [
    ...refs.map(([full = '', date = '', subject = '']): GitRef => {
      const [, place, ...name] = full.split('/');
      return { name: name.join('/'), kind: KINDS[place as keyof typeof KINDS], date, subject };
    }),
    ...commits.map(([name = '', date = '', subject = '']): GitRef => ({ name, kind: 'commit', date, subject })),
  ];
}

const nearestExisting = (folder: string): string => foldersUpFrom(folder).find(existsSync) ?? folder;

/** With its folders' links resolved, as git spells its root. The file need not exist. */
async function physical(file: string): Promise<string> {
  const folder = nearestExisting(path.dirname(file));
  return path.join(await realpath(folder), path.relative(folder, file));
}

async function rootOf(folder: string): Promise<string> {
  const output = await git(nearestExisting(folder), ['rev-parse', '--show-toplevel']);
  return path.resolve(output.toString().replace(/\n$/, ''));
}

async function objectAt(
  root: string,
  name: string,
): Promise<{ id: string; type: string; content: Buffer } | undefined> {
  const output = await git(root, ['cat-file', '--batch', '--follow-symlinks'], `${name}\n`);
  const headerEnd = output.indexOf('\n');
  const [, id, type] = /^([\da-f]+) (\w+) \d+$/.exec(output.toString('utf8', 0, headerEnd)) ?? [];
  return id && type ? { id, type, content: output.subarray(headerEnd + 1, -1) } : undefined;
}

function git(folder: string, args: string[], input = ''): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const env = { ...process.env, LC_ALL: 'C' };
    const options = { env, encoding: 'buffer', maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true } as const;
    const child = execFile('git', ['-C', folder, '--literal-pathspecs', ...args], options, (error, stdout, stderr) =>
      error ? reject(explained(error, stderr.toString().trim(), folder)) : resolve(stdout),
    );
    // One that ends before it has read is reported above.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

function explained(error: { code?: unknown; message: string }, said: string, folder: string): PlainError {
  if (error.code === 'ENOENT')
    return new PlainError('setup', 'git is not on the PATH. Install it to compare versions.');
  if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
    return new PlainError('config', 'At that ref a file of the job is too large to compare. Name another ref.');
  if (said.includes('not a git repository'))
    return new PlainError('config', `${folder} is in no git repository. Commit the job to one first.`);
  return new PlainError('config', `git: ${said.replace(/^fatal: /, '') || error.message}`);
}
