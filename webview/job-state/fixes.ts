import type { Fix } from '../../core/diagnostics/framework/problem';
import { carryOut } from '../editor/fixes';
import { edit } from './document';

export function applyFix(fix: Fix): void {
  carryOut(fix, edit);
}
