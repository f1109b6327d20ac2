import { createRoot } from 'react-dom/client';
import { PIPELINE_EDITOR } from '../core/protocol/pipeline-editor';
import './editor/editor.css';
import { createBridge, type WebviewApi } from './editor/bridge';
import { guardKeys } from './editor/keys';
import { StoreContext } from './editor/store';
import { createJobStore, JobEditor } from './job/job-editor';
import { createPipelineStore, PipelineEditor } from './pipeline/pipeline-editor';

declare function acquireVsCodeApi(): WebviewApi;

const root = document.getElementById('root');
if (root) {
  const isPipeline = root.dataset.editor === PIPELINE_EDITOR;
  const store = (isPipeline ? createPipelineStore : createJobStore)(createBridge(acquireVsCodeApi()));
  guardKeys(store);
  createRoot(root).render(<StoreContext value={store}>{isPipeline ? <PipelineEditor /> : <JobEditor />}</StoreContext>);
}
