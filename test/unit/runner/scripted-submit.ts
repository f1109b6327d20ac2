/** Runs a job through shell scripts that print what the real tools do. The caller restores the environment. */
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { vi } from 'vitest';
import type { RunUpdate } from '../../../core/run/result';
import { Runner } from '../../../runner/runner';
import { scratchFolder } from '../../support/scratch';

export const JOB = {
  version: 1,
  name: 'copy',
  nodes: [
    { id: 'rows', type: 'source', format: 'parquet', path: 'in' },
    { id: 'out', type: 'destination', input: 'rows', format: 'parquet', path: 'out' },
  ],
};

export const finished = (status: string) =>
  `echo '##jobgraph {"type": "finished", "status": "${status}", "seconds": 2}'`;
export const ON_YARN = 'echo "INFO YarnClientImpl: Submitted application application_17_0001"';

export async function runWith(profile: object, tools: Record<string, string>, cancelAt?: string, job: object = JOB) {
  const all = { yarn: 'exit 1', kubectl: 'exit 1', ...tools };
  const scripts = Object.entries(all).map(
    ([name, code]) => [`bin/${name}`, `#!/bin/sh\necho "${name} $*" >> "$CALLS"\n${code}`] as const,
  );
  const cluster = { type: 'submit', master: 'yarn', deploy_mode: 'cluster', spark_submit: 'bin/submit', ...profile };
  const folder = scratchFolder({
    ...Object.fromEntries(scripts),
    'a.job.json': job,
    'jobgraph.json': { clusters: { prod: cluster } },
  });
  for (const [name] of scripts) chmodSync(`${folder}/${name}`, 0o755);
  vi.stubEnv('PATH', `${folder}/bin:${process.env.PATH}`).stubEnv('CALLS', `${folder}/calls`);
  for (const name of ['HADOOP_HOME', 'HADOOP_YARN_HOME', 'SPARK_HOME']) vi.stubEnv(name, undefined);
  const cancellation = new AbortController();
  const onUpdate = (update: RunUpdate) =>
    cancelAt && update.type === 'log' && update.text.includes(cancelAt) && cancellation.abort();
  const request = { file: `${folder}/a.job.json`, cluster: 'prod', secrets: { KEY: 'hunter22' } };
  const record = await new Runner().run(request, { signal: cancellation.signal, onUpdate });
  const calls = existsSync(`${folder}/calls`) ? readFileSync(`${folder}/calls`, 'utf8').trim().split('\n') : [];
  return { ...record, folder, request, calls, programs: calls.map((call) => call.split(' ')[0]) };
}
