import * as z from 'zod';
import type { RunFailure } from './failure';
import { failureFixes } from './failure-fixes';

/** A next step that the editor offers beside a failure's message. */
export const remedy = z.object({
  action: z.enum([
    'reveal',
    'code',
    'problems',
    'force',
    'secret',
    'config',
    'clusters',
    'doctor',
    'trust',
    'state',
    'refresh',
    'fix',
  ]),
  title: z.string(),
  secret: z.string().optional(),
  code: z.object({ file: z.string(), line: z.number().int().positive() }).optional(),
});

export type Remedy = z.infer<typeof remedy>;

export const TRUST_REMEDY: Remedy = { action: 'trust', title: 'Manage Workspace Trust' };
const OPEN_CONFIG: Remedy = { action: 'config', title: 'Open jobgraph.json' };
const SELECT_CLUSTER: Remedy = { action: 'clusters', title: 'Select Cluster' };

export const SHOW_STATE: Remedy = { action: 'state', title: 'Load State…' };
export const FULL_REFRESH: Remedy = { action: 'refresh', title: 'Full Refresh…' };

/** What a message tells a terminal's user to do. */
function remediesNamedIn(failure: RunFailure, ofPipeline: boolean): Remedy[] {
  return [
    ...(failure.message.includes('jobgraph state') ? [SHOW_STATE] : []),
    ...(failure.message.includes('--full-refresh') ? [FULL_REFRESH] : []),
    ...(ofPipeline ? [] : failureFixes(failure).map(({ title }): Remedy => ({ action: 'fix', title }))),
  ];
}

export function remediesFor(failure: RunFailure, ofPipeline = false): Remedy[] {
  const { kind, location, code, canForce, secret } = failure;
  const title = `Go to ${location?.path.length ? 'Field' : ofPipeline ? 'Step' : 'Node'}`;
  const reveal: Remedy[] = location ? [{ action: 'reveal', title }] : [];
  switch (kind) {
    case 'lint':
      return [
        ...reveal,
        { action: 'problems', title: 'Show Problems' },
        ...(canForce ? [{ action: 'force', title: 'Run Anyway' } as const] : []),
      ];
    case 'job':
      if (code && !ofPipeline) return [{ action: 'code', title: `Go to Line ${code.line}`, code }, ...reveal];
      return [...remediesNamedIn(failure, ofPipeline), ...reveal];
    case 'secret':
      return secret ? [{ action: 'secret', title: `Set ${secret}`, secret }] : [OPEN_CONFIG];
    case 'config':
    case 'cluster':
      return [OPEN_CONFIG, SELECT_CLUSTER];
    case 'setup':
      return [{ action: 'doctor', title: 'Check Prerequisites' }];
  }
}
