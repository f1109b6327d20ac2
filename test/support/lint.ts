/** Small jobs, as text, for the tests of the linter and the language service. */
import { applyTextEdits } from '../../core/edit/pieces';
import { printJob } from '../../core/syntax/print-json';
import { NO_FILES, type JobFiles } from '../../core/model/files';
import type { JsonObject } from '../../core/syntax/json';
import { lintJob } from '../../core/diagnostics/lint-job';
import type { Fix, Problem } from '../../core/diagnostics/framework/problem';
import { DocumentService } from '../../core/service/document-service';
import { jobModel } from '../../core/service/job/job-model';

export const SCHEMA = 'id INT, qty INT, name STRING, day DATE, `unit price` DOUBLE, address STRUCT<city: STRING>';

export const SOURCE = { id: 'src', type: 'source', format: 'json', path: 'data/in', schema: SCHEMA };
export const SIDE = { id: 'side', type: 'source', format: 'json', path: 'data/side', schema: 'id INT, name STRING' };
export const OUTPUT = { id: 'out', type: 'destination', format: 'delta', path: 'lake/out' };

export const jobText = (nodes: JsonObject[], top: JsonObject = {}): string =>
  printJob({ version: 1, name: 'test', ...top, nodes });

export interface Flow {
  /** Between `src` and `out`, with the ids `s1`, `s2`… */
  transforms?: JsonObject[];
  source?: JsonObject;
  output?: JsonObject;
  /** More nodes, linked as written. */
  beside?: JsonObject[];
  top?: JsonObject;
}

export function flow({ transforms = [], source, output, beside = [], top }: Flow = {}): string {
  const ids = ['src', ...transforms.map((step, index) => String(step.id ?? `s${index + 1}`))];
  const linked = transforms.map((step, index) => ({ id: ids[index + 1], type: step.type, input: ids[index], ...step }));
  return jobText([{ ...SOURCE, ...source }, ...linked, { ...OUTPUT, input: ids.at(-1), ...output }, ...beside], top);
}

export async function serviceOf(text: string, files: JobFiles = NO_FILES): Promise<DocumentService> {
  return new DocumentService(await jobModel(text, files, 'test'));
}

/** Leaves out the hint that nearly every small job earns. */
export async function problemsIn(text: string, files?: JobFiles): Promise<Problem[]> {
  return (await lintJob(text, files ?? NO_FILES)).problems.filter(({ code }) => code !== 'no-validations');
}

export const marked = (text: string, { span }: Pick<Problem, 'span'>): string =>
  text.slice(span.offset, span.offset + span.length);

export async function fixed(text: string, fix: Fix): Promise<string> {
  const done = (await serviceOf(text)).carryOut(fix);
  if (!done) throw new Error(`"${fix.title}" could not be carried out.`);
  return applyTextEdits(text, done.edits);
}

/** A text with `▮` for the caret. */
export async function atCaret(
  marks: string,
  files?: JobFiles,
): Promise<{ text: string; offset: number; service: DocumentService }> {
  const text = marks.replace('▮', '');
  return { text, offset: marks.indexOf('▮'), service: await serviceOf(text, files) };
}
