import type { Unfinished } from '../run/failure';
import type { Mismatch } from './compare-rows';

export interface TestFailure extends Mismatch {
  /** The key of `expect` that did not hold. */
  node?: string;
}

export interface TestResult {
  /** Its place in the file's `tests`. */
  index: number;
  name: string;
  /** `errored`: it could not be judged. */
  status: 'passed' | 'failed' | 'errored' | 'cancelled';
  seconds: number;
  failures: TestFailure[];
}

export type DraftedTest = { status: 'succeeded'; text: string; index: number } | Unfinished;
