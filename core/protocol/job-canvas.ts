/** What the job canvas asks of the language server, through the host. */
import * as z from 'zod';
import { canvasNotice, canvasRequest, noParams } from './canvas';
import type { CompiledJob, JobAnalysis } from './language';

export const JOB_EDITOR = 'jobgraph.editor';

export const analysisRequest = canvasRequest<JobAnalysis>()('jobgraph/analysis', noParams);

export const analysisChangedNotice = canvasNotice<object>('jobgraph/analysisChanged');

export const compiledRequest = canvasRequest<CompiledJob>()(
  'jobgraph/compiled',
  z.object({ to: z.enum(['json', 'pyspark']) }),
);

export const ignoreInProjectRequest = canvasRequest()('jobgraph/ignoreInProject', z.object({ code: z.string() }));

const offset = z.number().int().min(0);

/** Applies a fix's changes to the text itself. It is refused unless the document is still at `version`. */
export const replaceRequest = canvasRequest()(
  'job/replace',
  z.object({ version: z.number(), replacements: z.array(z.object({ offset, length: offset, content: z.string() })) }),
);
