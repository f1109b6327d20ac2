import type { JobDocument } from '../model/job';
import type { JobContext } from './context/job-context';
import type { Diagnostic } from './framework/diagnostic';
import type { LintedFile } from './framework/run-diagnostics';
import { ambiguousColumn } from './handlers/ambiguous-column';
import { breaksReader } from './handlers/breaks-reader';
import { collectWithoutCheckpoint } from './handlers/collect-without-checkpoint';
import { columnClash } from './handlers/column-clash';
import { cycle } from './handlers/cycle';
import { datePattern } from './handlers/date-pattern';
import { debugNode } from './handlers/debug-node';
import { differentColumns } from './handlers/different-columns';
import { duplicateAggregate } from './handlers/duplicate-aggregate';
import { duplicateId } from './handlers/duplicate-id';
import { duplicateKey } from './handlers/duplicate-key';
import { duplicatePath } from './handlers/duplicate-path';
import { duplicateQualityDestination } from './handlers/duplicate-quality-destination';
import { excelTitle } from './handlers/excel-title';
import { fanOut } from './handlers/fan-out';
import { folderNamedAsFile } from './handlers/folder-named-as-file';
import { forkWithoutCheckpoint } from './handlers/fork-without-checkpoint';
import { incrementLimited } from './handlers/increment-limited';
import { incrementLookup } from './handlers/increment-lookup';
import { incrementReplaces } from './handlers/increment-replaces';
import { incrementTotals } from './handlers/increment-totals';
import { invalidBounds } from './handlers/invalid-bounds';
import { invalidInclude } from './handlers/invalid-include';
import { invalidIncrement } from './handlers/invalid-increment';
import { invalidLink } from './handlers/invalid-link';
import { invalidParam } from './handlers/invalid-param';
import { invalidPattern } from './handlers/invalid-pattern';
import { invalidValue } from './handlers/invalid-value';
import { keyedColumns } from './handlers/keyed-columns';
import { mergeConditionOrder } from './handlers/merge-condition-order';
import { mergeFormat } from './handlers/merge-format';
import { mergeKeys } from './handlers/merge-keys';
import { misplacedFunction } from './handlers/misplaced-function';
import { misplacedPlaceholder } from './handlers/misplaced-placeholder';
import { missingPython } from './handlers/missing-python';
import { pythonArguments } from './handlers/python-arguments';
import { missingSecondInput } from './handlers/missing-second-input';
import { misspelledOption } from './handlers/misspelled-option';
import { misspelledPath } from './handlers/misspelled-path';
import { multipleInputs } from './handlers/multiple-inputs';
import { newerVersion } from './handlers/newer-version';
import { noDestination } from './handlers/no-destination';
import { noSource } from './handlers/no-source';
import { noValidations } from './handlers/no-validations';
import { notAJob } from './handlers/not-a-job';
import { notAggregated } from './handlers/not-aggregated';
import { nullComparison } from './handlers/null-comparison';
import { orphan } from './handlers/orphan';
import { outerJoinFilter } from './handlers/outer-join-filter';
import { outerJoinWhere } from './handlers/outer-join-where';
import { overwritesSource } from './handlers/overwrites-source';
import { placeholderSpelling } from './handlers/placeholder-spelling';
import { plainSecret } from './handlers/plain-secret';
import { positionalUnion } from './handlers/positional-union';
import { qualifyClause } from './handlers/qualify-clause';
import { qualityDestinationWithoutRules } from './handlers/quality-destination-without-rules';
import { quotedColumn } from './handlers/quoted-column';
import { readOnlyFormat } from './handlers/read-only-format';
import { reasonsColumn } from './handlers/reasons-column';
import { requiredField } from './handlers/required-field';
import { rulePlacement } from './handlers/rule-placement';
import { schemaMismatch } from './handlers/schema-mismatch';
import { sqlSyntax } from './handlers/sql-syntax';
import { syntax } from './handlers/syntax';
import { textMeetsNumber } from './handlers/text-meets-number';
import { tooLarge } from './handlers/too-large';
import { undeclaredParam } from './handlers/undeclared-param';
import { undrawnView } from './handlers/undrawn-view';
import { unionSideChain } from './handlers/union-side-chain';
import { unknownColumn } from './handlers/unknown-column';
import { unknownDiagnostic } from './handlers/unknown-diagnostic';
import { unknownField } from './handlers/unknown-field';
import { unknownFunction } from './handlers/unknown-function';
import { unknownInput } from './handlers/unknown-input';
import { unknownRuleCode } from './handlers/unknown-rule-code';
import { unknownSheet } from './handlers/unknown-sheet';
import { unknownType } from './handlers/unknown-type';
import { unknownView } from './handlers/unknown-view';
import { unmarkedRows } from './handlers/unmarked-rows';
import { unpublishedVariable } from './handlers/unpublished-variable';
import { unsafeOverwrite } from './handlers/unsafe-overwrite';
import { unsharedState } from './handlers/unshared-state';
import { unsupportedMode } from './handlers/unsupported-mode';
import { unusedField } from './handlers/unused-field';
import { unusedParam } from './handlers/unused-param';

/** Each of these refuses the file as a whole, and then nothing else is said of it. */
export const FATAL_DIAGNOSTICS: readonly Diagnostic<LintedFile & { json: JobDocument; nodeCount: number }>[] = [
  tooLarge,
  newerVersion,
  notAJob,
];

/** Causes come before their effects: see `runRules`. */
export const JOB_DIAGNOSTICS: readonly Diagnostic<JobContext>[] = [
  syntax,
  multipleInputs,
  duplicateKey,
  unknownType,
  invalidLink,
  unknownField,
  readOnlyFormat,
  mergeFormat,
  mergeKeys,
  unsupportedMode,
  invalidBounds,
  invalidValue,
  requiredField,
  invalidIncrement,
  invalidParam,
  duplicateId,
  invalidInclude,
  missingPython,
  pythonArguments,
  noSource,
  noDestination,
  unknownInput,
  missingSecondInput,
  cycle,
  orphan,
  undrawnView,
  unionSideChain,
  rulePlacement,
  reasonsColumn,
  duplicateQualityDestination,
  qualityDestinationWithoutRules,
  incrementReplaces,
  overwritesSource,
  differentColumns,
  placeholderSpelling,
  misplacedPlaceholder,
  sqlSyntax,
  schemaMismatch,
  unknownColumn,
  ambiguousColumn,
  columnClash,
  unknownFunction,
  quotedColumn,
  nullComparison,
  datePattern,
  invalidPattern,
  unknownView,
  misplacedFunction,
  notAggregated,
  duplicateAggregate,
  mergeConditionOrder,
  keyedColumns(({ columns }) => [columns]),
  unmarkedRows,
  qualifyClause,
  textMeetsNumber,
  undeclaredParam,
  unpublishedVariable,
  collectWithoutCheckpoint,
  breaksReader,
  excelTitle,
  unknownSheet,
  folderNamedAsFile,
  misspelledPath,
  duplicatePath,
  unsafeOverwrite,
  positionalUnion,
  fanOut,
  outerJoinFilter,
  outerJoinWhere,
  incrementLookup,
  incrementTotals,
  incrementLimited,
  unknownRuleCode,
  plainSecret,
  misspelledOption,
  unusedField,
  debugNode,
  noValidations,
  unsharedState,
  forkWithoutCheckpoint,
  unusedParam,
  unknownDiagnostic(() => JOB_DIAGNOSTICS),
];
