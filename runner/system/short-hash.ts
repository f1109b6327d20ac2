import { createHash } from 'node:crypto';

/** Names a file or a folder after what its contents depend on. */
export function shortHash(contents: unknown): string {
  return createHash('sha256').update(JSON.stringify(contents)).digest('hex').slice(0, 10);
}
