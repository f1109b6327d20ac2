import type { Job } from '../../core/job/job';
import { findPlaceholders } from '../../core/job/placeholders';
import { PlainError } from '../../core/run/failure';

/** The parameters that a job declares, or uses without declaring. */
export function paramNamesOf({ params, nodes, configs }: Job): Set<string> {
  const active = nodes.filter((node) => !node.muted && node.type !== 'note');
  const logic = active.map(({ values: { label, comment, ...rest } }) => rest);
  const used = findPlaceholders(JSON.stringify([logic, configs])).filter(({ kind }) => kind === 'param');
  return new Set([...params, ...used].map(({ name }) => name));
}

/** A mistyped name must not fall back on a default. */
export function refuseUnknownParams(names: string[], known: ReadonlySet<string>): void {
  const unknown = names.find((name) => !known.has(name));
  if (unknown === undefined) return;
  const others = known.size > 0 ? `Use one of: ${[...known].join(', ')}.` : 'It takes none.';
  throw new PlainError('config', `The job has no parameter "${unknown}". ${others}`);
}
