import { z } from 'zod';
import { runFailure } from './failure';

/** A warm session. A cluster that has none is not listed. */
export const sessionInfo = z.object({
  cluster: z.string(),
  state: z.enum(['starting', 'idle', 'busy']),
  sparkVersion: z.string().nullable(),
  sparkUi: z.string().nullable(),
  /** Of the Python process that keeps it. */
  pid: z.number().nullable(),
});

/** What `doctor` found of one prerequisite. `detail` names the remedy where it is not `ok`. */
export const machineCheck = z.object({ name: z.string(), ok: z.boolean(), detail: z.string() });

/** The outcome of a piece of work that gives nothing else, such as the set-up or the test of a cluster. */
export const outcome = z.discriminatedUnion('status', [
  z.object({ status: z.literal('succeeded'), message: z.string() }),
  z.object({ status: z.literal('failed'), error: runFailure }),
  z.object({ status: z.literal('cancelled') }),
]);

export type SessionInfo = z.infer<typeof sessionInfo>;
export type MachineCheck = z.infer<typeof machineCheck>;
export type Outcome = z.infer<typeof outcome>;
