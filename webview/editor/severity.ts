import type { Problem, Severity } from '../../core/diagnostics/framework/problem';

export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

export function worstFirst(problems: readonly Problem[]): Problem[] {
  return problems.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
