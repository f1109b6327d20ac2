import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { scratchFolder, writeFiles, type Files } from './scratch';

/** Runs git without the settings of whoever runs the tests. */
export function git(folder: string, ...args: string[]): string {
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'protocol.file.allow=always'];
  const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const all = [...settings.flatMap((setting) => ['-c', setting]), ...args];
  return execFileSync('git', all, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commit(folder: string, files: Files, subject = 'Change the job'): string {
  writeFiles(folder, files);
  git(folder, 'add', '--all');
  git(folder, 'commit', '--allow-empty', '--message', subject);
  return git(folder, 'rev-parse', 'HEAD');
}

/** A repository whose branch `main` has `committed`, and whose folder then gets `edited`. */
export function repository(committed: Files, edited: Files = {}, folder = scratchFolder()): string {
  git(folder, 'init', '--initial-branch=main');
  commit(folder, committed, 'Add the job');
  writeFiles(folder, edited);
  return folder;
}
