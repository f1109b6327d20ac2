import { PlainError } from '../../core/run/failure';
import type { Execution, ExecutionEnd } from './execution';

export function submit({ cluster }: Execution): Promise<ExecutionEnd> {
  return Promise.reject(new PlainError('config', `"${cluster.name}" is a submit cluster. Pick another.`));
}
