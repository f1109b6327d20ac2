/** What the inspector's fields ask of the host, and through it of the language server. */
import * as z from 'zod';
import type { Problem } from '../diagnostics/framework/problem';
import { canvasRequest } from './canvas';
import type { FieldCompletion } from './language';

const index = z.int().nonnegative();
const place = { node: z.string().optional(), path: z.array(z.union([z.string(), index])).readonly() };

export const fieldProblemsRequest = canvasRequest<Problem[]>()(
  'jobgraph/fieldProblems',
  z.object({ ...place, value: z.string() }),
);

export const fieldCompletionsRequest = canvasRequest<FieldCompletion[]>()(
  'jobgraph/fieldCompletions',
  z.object({ ...place, text: z.string(), caret: index, inKey: z.boolean().optional() }),
);

export const lineageRequest = canvasRequest<string[]>()('jobgraph/lineage', z.object({ node: z.string(), index }));

const pathKind = z.enum(['file', 'folder']);
export type PathKind = z.infer<typeof pathKind>;

/** Shows a file dialog. The answer starts at the document's folder where it can, and is null if none was chosen. */
export const pickPathRequest = canvasRequest<string | null>()('fields/pickPath', z.object({ kind: pathKind }));

const pythonName = z.string().regex(/^[\p{L}\p{N}_]+$/u);

/** Shows a `python` node's function, which is created if it is missing. */
export const openFunctionRequest = canvasRequest<void>()(
  'fields/openFunction',
  z.object({
    file: z.string().endsWith('.py'),
    name: pythonName,
    hasInput: z.boolean(),
    parameters: z.array(pythonName),
  }),
);
