import type { Fix } from '../../core/lint/problem';
import { carryOut } from '../editor/fixes';
import { edit } from './document';
import { useJob } from './store';

export function applyFix(fix: Fix): void {
  carryOut(fix, edit, useJob.getState().analysis?.version ?? -1);
}
