import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { lintJob } from '../core/diagnostics/lint-job';
import { blockingProblems, type Problem } from '../core/diagnostics/framework/problem';
import { lintPipeline } from '../core/pipeline/lint-pipeline';
import { isPipelineFile } from '../core/pipeline/model/pipeline';
import type { ProjectIndex } from '../core/project/project-index';
import { counted } from '../core/run/wording';
import { findClusters } from '../runner/config/find-clusters';
import { ignoredByProject } from '../runner/config/project-lint';
import { DOCUMENT_SUFFIXES, indexProject } from '../runner/project/index-project';
import { diskFiles } from '../runner/system/disk-files';
import { findFiles } from '../runner/system/find-files';
import { readLearnedSchemas } from '../runner/history/learned-schemas';
import { embeddedSecrets } from '../core/secrets/embedded-secrets';
import { isSecretName } from '../core/secrets/secret-names';
import { readDocumentText } from '../runner/system/read-text';

const EXCERPT_WIDTH = 100;

interface LintResult {
  file: string;
  text: string;
  problems: Problem[];
}

export function registerLint(program: Command): void {
  program
    .command('lint')
    .description(
      'check jobs and pipelines, and their readers against their writers, without starting Spark, and exit with 1 on an error',
    )
    .argument('[paths...]', 'job or pipeline files, or folders to search for them', ['.'])
    .option('--json', 'print one JSON array of problems')
    .option('--strict', 'exit with 1 on a warning too')
    .action(async (paths: string[], { json, strict }: { json?: boolean; strict?: boolean }) => {
      const found = (await Promise.all(paths.map(filesAt))).flat();
      const index = await indexProject(found.filter((file) => typeof file === 'string'));
      warnIfPartial(index);
      const linted: LintResult[] = [];
      for (const file of found) linted.push(typeof file === 'string' ? await lintFile(file, index) : file);
      const problems = linted.flatMap((result) => result.problems);
      console.log(json ? JSON.stringify(linted.flatMap(recordsOf), null, 2) : inWords(linted, problems));
      if (problems.some(({ severity }) => severity === 'error' || (strict && severity === 'warning')))
        process.exitCode = 1;
    });
}

export function warnIfPartial({ partialNotice }: ProjectIndex): void {
  if (partialNotice) console.error(partialNotice);
}

/** The files to lint, or why there are none. */
async function filesAt(given: string): Promise<(string | LintResult)[]> {
  const facts = await stat(given).catch(() => undefined);
  if (!facts) return [unreadable(given, 'There is no such file or folder.')];
  const files = facts.isDirectory() ? await findFiles(given, DOCUMENT_SUFFIXES) : [given];
  // A lint pass that looked at nothing must not pass in CI.
  if (files.length === 0) return [unreadable(given, `This folder holds no *${DOCUMENT_SUFFIXES.join(' or *')} file.`)];
  return files;
}

async function lintFile(file: string, index: ProjectIndex): Promise<LintResult> {
  const text = await readDocumentText(file).catch((error: Error) => error);
  if (typeof text !== 'string') return unreadable(file, `It cannot be read: ${text.message}`);
  const folder = path.dirname(path.resolve(file));
  const ignored = await ignoredByProject(folder);
  if (isPipelineFile(file)) {
    const clusters = await findClusters(folder).catch(() => undefined);
    const project = index.factsOfPipeline(path.resolve(file));
    return { file, text, problems: (await lintPipeline(text, diskFiles(folder), clusters, ignored, project)).problems };
  }
  const learned = await readLearnedSchemas(path.resolve(file));
  const project = index.factsOfJob(path.resolve(file));
  return {
    file,
    text,
    problems: (await lintJob(text, diskFiles(folder), { folder, learned, ignored, project })).problems,
  };
}

function unreadable(file: string, message: string): LintResult {
  const span = { offset: 0, length: 0 };
  return { file, text: '', problems: [{ code: 'unreadable', severity: 'error', message, span, path: [], fixes: [] }] };
}

function recordsOf({ file, text, problems }: LintResult) {
  const lines = TextDocument.create(file, 'jobgraph', 0, text);
  return problems.map(({ code, severity, message, node = null, span }) => {
    const { line, character } = lines.positionAt(span.offset);
    return { file, code, severity, message, node, line: line + 1, column: character + 1 };
  });
}

function inWords(linted: LintResult[], problems: Problem[]): string {
  const [errors = 0, warnings = 0] = ['error', 'warning'].map(
    (wanted) => problems.filter(({ severity }) => severity === wanted).length,
  );
  const summary = `${counted(errors, 'error')} and ${counted(warnings, 'warning')} in ${counted(linted.length, 'file')}.`;
  return [...linted.flatMap(({ file, text, problems: own }) => formatProblems(file, text, own)), summary].join('\n');
}

/** Each problem as `file:line:column: severity: message [code]`, and under it the words at fault. */
export function formatProblems(file: string, text: string, problems: readonly Problem[]): string[] {
  const lines = TextDocument.create(file, 'jobgraph', 0, text);
  return problems.map(({ code, severity, message, span }) => {
    const { line, character } = lines.positionAt(span.offset);
    const heading = withoutControls(`${file}:${line + 1}:${character + 1}: ${severity}: ${message} [${code}]`);
    const whole = lines.getText({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } }).trimEnd();
    if (span.length === 0 || severity === 'info' || mayHoldSecret(whole) || code === 'plain-secret') return heading;
    const start = Math.max(whole.search(/\S/), character - EXCERPT_WIDTH / 2, 0);
    const excerpt = withoutControls(whole.slice(start, start + EXCERPT_WIDTH));
    const marks = '^'.repeat(Math.max(1, Math.min(span.length, start + excerpt.length - character)));
    return `${heading}\n    ${excerpt}\n    ${' '.repeat(Math.max(0, character - start))}${marks}`;
  });
}

/** Such a line is not copied into a log. Its words decide, since a broken file's secrets are not recognised as such. */
function mayHoldSecret(line: string): boolean {
  const words = line.match(/[\w.-]+/g) ?? [];
  return words.some(isSecretName) || embeddedSecrets(line).length > 0 || /\S@\S/.test(line);
}

/** Control characters in a file must not steer the terminal. Spaces in their place keep the marks aligned. */
export const withoutControls = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

/** Prints the problems that stop a file from being compiled, and fails the command if it has any. */
export function reportsBlocking(file: string, text: string, problems: readonly Problem[], force?: boolean): boolean {
  const blocking = blockingProblems(problems, { force });
  if (blocking.length === 0) return false;
  console.error(formatProblems(file, text, blocking).join('\n'));
  process.exitCode = 1;
  return true;
}
