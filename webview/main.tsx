import { createRoot } from 'react-dom/client';
import './editor/editor.css';
import { guardKeys } from './editor/keys';
import { startJobEditor } from './job/job-editor';

const root = document.getElementById('root');
guardKeys();
if (root) createRoot(root).render(startJobEditor());
