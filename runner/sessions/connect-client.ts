import path from 'node:path';
import { clientFor } from '../../core/clusters/connect-client';
import { PlainError } from '../../core/run/failure';
import type { Execution } from '../execution/execution';
import { pythonPackagesFolder, sparkPython } from '../setup/python-environment';
import type { SessionPlan } from './session-plan';
import type { LiveSession } from './start-session';

/** Any client can ask a server for its version. Where the server is older, the session starts again with its client. */
export async function startWithMatchingClient(
  plan: SessionPlan,
  { settings, observer }: Execution,
  start: (plan: SessionPlan) => Promise<LiveSession>,
): Promise<LiveSession> {
  const first = await start(plan);
  if (!plan.url) return first;
  const server = first.sparkVersion;
  const client = clientFor(server, (await sparkPython(settings, observer)).sparkVersion);
  if (client === 'own') return first;
  await first.host.stop();
  if (client === 'none') {
    const remedy = 'Upgrade it, on Databricks to Runtime 17, or use a cluster of the type submit.';
    throw new PlainError('cluster', `The server runs Spark ${server}, and Connect needs 4.0 or newer. ${remedy}`);
  }
  // It is plain Python, and finds gRPC and Arrow beside the PySpark that it hides.
  const folder = await pythonPackagesFolder(settings, plan.python, [client.requirement], observer, ['--no-deps']);
  return start({ ...plan, pythonPackages: [folder, plan.pythonPackages].filter(Boolean).join(path.delimiter) });
}
