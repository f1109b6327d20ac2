import { assistantFeature } from '../../assistant/feature';
import type { AssistantState } from '../../assistant/store';
import type { Feature } from '../../editor/feature';
import { runFeature } from '../../run/feature';
import type { PreviewState } from '../../run/preview-store';

/** All that the job editor's store holds. */
export type JobEditorState = PreviewState & AssistantState;

/** The parts of the product that plug into the job editor. */
export const FEATURES: readonly Feature<JobEditorState>[] = [runFeature, assistantFeature];
