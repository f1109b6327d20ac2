/** Stands in for VS Code, so that the real page and a bare React Flow page can be timed in the same browser. */
import { editsFor } from '../core/edit/edits';
import { Intent } from '../core/model/intent';
import { applyTextEdits } from '../core/edit/pieces';
import { documentNotice, editRequest, readyRequest, type HostMessage, type PageMessage } from '../core/protocol/canvas';
import { analysisChangedNotice, analysisRequest } from '../core/protocol/job-canvas';

export interface PageSetup {
  text: string;
  viewport: { x: number; y: number; zoom: number };
}

const { setup } = window as unknown as { setup: PageSetup };
const state = { uri: 'file:///bench.job.json', text: setup.text, settled: 0, writable: true };

function send(message: HostMessage): void {
  window.postMessage(message, '*');
}

function postMessage({ id, method, params }: PageMessage): void {
  if (method === editRequest.method) {
    const { serial, intents } = editRequest.params.parse(params);
    const result = editsFor(state.text, Intent.array().parse(intents));
    if (!result.ok) throw new Error(result.reason);
    Object.assign(state, { text: applyTextEdits(state.text, result.edits), settled: serial });
  }
  if (method === editRequest.method || method === readyRequest.method) {
    send({ method: documentNotice.method, params: state });
    send({ method: analysisChangedNotice.method, params: {} });
  }
  const analysis = { version: state.settled, problems: [], columnLists: [], columnsAt: {} };
  send({ id, result: method === analysisRequest.method ? analysis : [] });
}

Object.assign(window, {
  acquireVsCodeApi: () => ({ postMessage, getState: () => ({ viewport: setup.viewport }), setState: () => undefined }),
});
