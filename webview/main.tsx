import type { ReactElement } from 'react';
import { createRoot } from 'react-dom/client';
import { PIPELINE_EDITOR } from '../core/protocol/pipeline-editor';
import { COMPARE_VIEW, LINEAGE_VIEW } from '../core/protocol/views';
import './editor/editor.css';
import { createBridge, type Bridge, type WebviewApi } from './editor/bridge';
import { guardKeys } from './editor/keys';
import { StoreContext, type PageStore } from './editor/store';
import { createJobStore, JobEditor } from './job/job-editor';
import { createPipelineStore, PipelineEditor } from './pipeline/pipeline-editor';
// After the editors, whose styles these build on.
import { ComparePage } from './diff/compare-page';
import { createCompareStore } from './diff/store';
import { LineagePage } from './lineage/lineage-page';
import { createLineageStore } from './lineage/store';

declare function acquireVsCodeApi(): WebviewApi;

function pageOf(viewType: string | undefined, host: Bridge): [PageStore, ReactElement] {
  if (viewType === COMPARE_VIEW) return [createCompareStore(host), <ComparePage />];
  if (viewType === LINEAGE_VIEW) return [createLineageStore(host), <LineagePage />];
  const isPipeline = viewType === PIPELINE_EDITOR;
  const store = (isPipeline ? createPipelineStore : createJobStore)(host);
  guardKeys(store);
  return [store, isPipeline ? <PipelineEditor /> : <JobEditor />];
}

const root = document.getElementById('root');
if (root) {
  const [store, page] = pageOf(root.dataset.editor, createBridge(acquireVsCodeApi()));
  createRoot(root).render(<StoreContext value={store}>{page}</StoreContext>);
}
