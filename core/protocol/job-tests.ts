import type { DraftedTest, TestResult } from '../job-tests/results';
import type { JobParams } from './run';

/** These start the local Spark. */
export interface JobTestRequests {
  'jobgraph/runTests': { params: { uri: string; text: string; only: number[] }; result: TestResult[] };
  /** `uri` is the job's. The answer is the new text of its test file. */
  'jobgraph/draftTest': { params: JobParams & { node: string; testsText: string }; result: DraftedTest };
}
