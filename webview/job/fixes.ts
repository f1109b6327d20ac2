import type { Fix } from '../../core/lint/problem';
import { carryOut } from '../editor/fixes';
import { edit } from './document';

export function applyFix(fix: Fix): void {
  carryOut(fix, edit);
}
