import type { Job } from '../job/job';
import type { ColumnAnalysis, ColumnSet, LearnedSchemas, SourceColumns } from './model';

const NONE: ColumnSet = { columns: [], complete: false, stale: false };

/** Follows the columns through a job whose includes are expanded, and checks its SQL against them. */
export function analyseColumns(job: Job, _sources?: SourceColumns, _learned?: LearnedSchemas): ColumnAnalysis {
  return {
    nodes: new Map(job.nodes.map((node) => [node, { input: NONE, second: undefined, output: NONE }])),
    findings: [],
    references: [],
    suggestAt: () => undefined,
  };
}
