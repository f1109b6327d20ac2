import { createRoot } from 'react-dom/client';
import { PIPELINE_EDITOR } from '../core/protocol/pipeline-editor';
import './editor/editor.css';
import { guardKeys } from './editor/keys';
import { startJobEditor } from './job/job-editor';
import { startPipelineEditor } from './pipeline/pipeline-editor';

const root = document.getElementById('root');
guardKeys();
if (root) createRoot(root).render(root.dataset.editor === PIPELINE_EDITOR ? startPipelineEditor() : startJobEditor());
