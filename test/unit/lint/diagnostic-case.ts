import type { JsonObject } from '../../../core/syntax/json';
import { flow } from '../../support/lint';

/** A job with one fault. */
export interface Fault {
  text: string;
  /** The text that is underlined. */
  at: string;
  says?: string;
  severity?: 'error' | 'warning';
  /** What the text holds after the first fix, which must leave no problem but those in `leaves`. */
  fixedHas?: string;
  leaves?: string[];
}

export type DiagnosticCases = Record<string, { fires: Fault[]; silent: string[] }>;

export const transforms = (...list: JsonObject[]): string => flow({ transforms: list });
export const output = (values: JsonObject): string => flow({ output: values });
export const filter = (condition: string): JsonObject => ({ type: 'filter', condition });

export const NOT_NULL = { type: 'rule', rule: 'not_null', columns: ['id'] };
export const CHECKPOINT = { type: 'checkpoint' };
export const COLLECT = { type: 'collect', column: 'id', as: 'ids' };
