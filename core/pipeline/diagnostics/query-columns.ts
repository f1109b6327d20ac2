import type { Finding } from '../../analysis/columns/model';
import { findingReports } from '../../diagnostics/context/column-findings';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';

function ofQueries(code: Finding['code'], help: string, fixHelp: string): Diagnostic<PipelineContext> {
  return {
    code,
    severity: 'error',
    help,
    fixHelp,
    isLocal: true,
    diagnose: ({ queries }) => [...queries.values()].flatMap(({ columns }) => [...findingReports(code, columns)]),
  };
}

export const unknownQueryColumn = ofQueries(
  'unknown-column',
  'A SQL step names a column that its tables lack, by all that [the project writes](../project.md) there. It is a warning where they may hold more.',
  'Changes it to the nearest column.',
);

export const ambiguousQueryColumn = ofQueries(
  'ambiguous-column',
  'A SQL step names a column that two of its tables have.',
  'Adds a table’s name.',
);
