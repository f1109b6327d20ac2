import { readFileSync, writeFileSync } from 'node:fs';
import type { RunRecord } from '../../../core/run/record';
import { logFileOf } from '../../../runner/history/history';

/** Leaves the record as it would be had the process died between each commit and the news of it. */
export function forgetCommits(run: RunRecord): void {
  const file = logFileOf(run).replace(/log$/, 'json');
  const stored = JSON.parse(readFileSync(file, 'utf8')) as RunRecord;
  const steps = stored.steps.map((step) => ({ ...step, status: 'running', written: [], inDoubt: true }));
  const journal = stored.journal?.map((entry) => ({ ...entry, certain: false }));
  writeFileSync(file, JSON.stringify({ ...stored, steps, journal }));
}
