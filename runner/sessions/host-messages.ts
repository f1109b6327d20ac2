/** What the runner and the runtime's host/server.py say to each other, one line of JSON at a time. */
import * as z from 'zod';

export const REPLY_PREFIX = '##jobgraph-host ';

export interface StartRequest {
  type: 'start';
  /** Of a Spark Connect server, with its token. Null starts a local Spark. */
  url: string | null;
  configs: Record<string, string>;
  secretConfigs: Record<string, string>;
  /** For a Spark Connect server to fetch. */
  packages: string[];
}

export interface RunRequest {
  type: 'run';
  text: string;
  /** Where the script is taken to lie. */
  folder: string;
  args: string[];
  /** Set while the script runs, and no longer. */
  environment: Record<string, string>;
  /** Zip files that the script may import from. */
  libraries: string[];
  configs: Record<string, string>;
}

/** `drain` is a `ping` that also waits for cancelled tasks to end. */
export type HostRequest = StartRequest | RunRequest | { type: 'ping' | 'drain' | 'cancel' };

export const hostReply = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('ready'),
    sparkVersion: z.string(),
    sparkUi: z.string().nullable(),
  }),
  z.object({ type: z.literal('failed'), message: z.string() }),
  /** `crash` is an exception that the script did not handle. `alive` says whether Spark still answers. */
  z.object({ type: z.literal('done'), crash: z.string().nullable(), alive: z.boolean() }),
]);

export type HostReply = z.infer<typeof hostReply>;
