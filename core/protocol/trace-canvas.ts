/** The messages of the Trace panel and of suggested rules. The page keeps what they find. */
import * as z from 'zod';
import type { SuggestOutcome } from '../suggest/suggest-rules';
import type { TraceOutcome } from '../trace/trace';
import { canvasNotice, canvasRequest, noParams } from './canvas';

/** It cancels the same editor's earlier trace. */
export const traceRequest = canvasRequest<TraceOutcome>()(
  'trace/start',
  z.object({ where: z.string(), from: z.string().optional(), force: z.boolean() }),
);

export const cancelTraceRequest = canvasRequest()('trace/cancel', noParams);
export const traceActivityNotice = canvasNotice<{ activity: string }>('trace/activity');

export const suggestRequest = canvasRequest<SuggestOutcome>()(
  'suggest/start',
  z.object({ node: z.string(), force: z.boolean() }),
);

export const cancelSuggestRequest = canvasRequest()('suggest/cancel', noParams);
