/** The messages between a canvas's page and the extension host. The host trusts nothing that the page sends. */
import { URI, Utils } from 'vscode-uri';
import * as z from 'zod';
import type { JsonPath } from '../syntax/json';

/** Something that the page may ask of the host, which refuses params that do not fit the schema. */
export interface CanvasRequest<Params, Result> {
  method: string;
  params: z.ZodType<Params>;
  /** Never set: it only carries the type. */
  result?: Result;
}

/** Something that the host tells the page. */
export interface CanvasNotice<Params> {
  method: string;
  /** Never set: it only carries the type. */
  params?: Params;
}

/** Used as `canvasRequest<Result>()(method, schema)`, so that the params' type is inferred. */
export const canvasRequest =
  <Result = void>() =>
  <Params>(method: string, params: z.ZodType<Params>): CanvasRequest<Params, Result> => ({ method, params });

export const canvasNotice = <Params>(method: string): CanvasNotice<Params> => ({ method });

export const pageMessage = z.object({ id: z.number(), method: z.string(), params: z.unknown() });

export type PageMessage = z.infer<typeof pageMessage>;

export type HostMessage =
  { method: string; params: unknown } | { id: number; result: unknown } | { id: number; error: string };

export const noParams = z.object({});

/** The page is listening. */
export const readyRequest = canvasRequest()('canvas/ready', noParams);

const pageEdit = z.object({
  /** Counts the page's edits from 1. */
  serial: z.number().int(),
  /** One undo step. The editor's own language says what an intent may be. */
  intents: z.array(z.unknown()),
  /** Marks a keystroke. The host gathers those of one field and one word into a single undo step. */
  typing: z.object({ field: z.string(), endsWord: z.boolean() }).optional(),
});

export type PageEdit = z.infer<typeof pageEdit>;

export const editRequest = canvasRequest()('canvas/edit', pageEdit);

/** Undoes or redoes, once the keystrokes that the host still holds are in the document. */
export const historyRequest = canvasRequest()('canvas/history', z.object({ action: z.enum(['undo', 'redo']) }));

export const openAsTextRequest = canvasRequest()(
  'canvas/openAsText',
  z.object({ offset: z.number().int().min(0).optional() }),
);

export interface DocumentState {
  uri: string;
  text: string;
  version: number;
  /** The serial of the page's last edit that `text` reflects. */
  settled: number;
  /** False where the file cannot be written, as in an old revision from git. */
  writable: boolean;
}

export const documentNotice = canvasNotice<DocumentState>('canvas/document');

export const COMMAND_PREFIX = 'jobgraph.canvas.';

/** One of the editor's commands, without `COMMAND_PREFIX`, from a key or the Command Palette. */
export const commandNotice = canvasNotice<{ command: string }>('canvas/command');

export const openPanelNotice = canvasNotice<{ panel: string }>('canvas/openPanel');

/** Selects a node and focuses the field at `path` in it. With no node, `path` starts at the file's root. */
export const revealNotice = canvasNotice<{ node?: string; path?: JsonPath }>('canvas/reveal');

/** `orders` for `file:///jobs/orders.job.json`. The page and the host both name an empty file's content by it. */
export function fileStem(uri: string): string {
  return Utils.basename(URI.parse(uri)).replace(/(\.\w+)?\.json$/, '');
}
