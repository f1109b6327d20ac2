import { assistantFeature } from '../../assistant/feature';
import type { AssistantState } from '../../assistant/store';
import type { Feature } from '../../editor/feature';
import { runFeature } from '../../run/feature';
import type { PreviewState } from '../../run/preview-store';
import type { SuggestState } from '../../run/suggest-store';
import { traceFeature } from '../../run/trace-feature';
import type { TraceState } from '../../run/trace-store';

/** All that the job editor's store holds. */
export type JobEditorState = PreviewState & TraceState & SuggestState & AssistantState;

/** The parts of the product that plug into the job editor. */
export const FEATURES: readonly Feature<JobEditorState>[] = [runFeature, traceFeature, assistantFeature];
