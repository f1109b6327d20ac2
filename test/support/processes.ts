/** What Linux shows of processes. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

export interface ProcessEntry {
  pid: number;
  parent: number;
  commandLine: string;
}

/** The live processes below one, at any depth. */
export function descendantsOf(pid: number): ProcessEntry[] {
  const all = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? (entryOf(Number(name)) ?? []) : []));
  const below = (parent: number): ProcessEntry[] =>
    all.filter((entry) => entry.parent === parent).flatMap((entry) => [entry, ...below(entry.pid)]);
  return below(pid);
}

export function isRunning(pid: number): boolean {
  return entryOf(pid) !== undefined;
}

/** The local addresses of a process's listening TCP sockets, in the kernel's hexadecimal. */
export function listeningAddresses(pid: number): string[] {
  const sockets = (unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map((fd) =>
    unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)),
  );
  const lines = ['tcp', 'tcp6'].flatMap(
    (table) => unlessGone(() => readFileSync(`/proc/net/${table}`, 'utf8'))?.split('\n') ?? [],
  );
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A' && sockets.includes(`socket:[${fields[9]}]`))
    .map((fields) => fields[1]?.split(':')[0] ?? '');
}

function entryOf(pid: number): ProcessEntry | undefined {
  return unlessGone(() => {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    const commandLine = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
    return state === 'Z' ? undefined : { pid, parent: Number(parent), commandLine };
  });
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
