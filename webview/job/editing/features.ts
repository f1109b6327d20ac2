import { assistantFeature } from '../../assistant/feature';
import type { Feature } from '../../editor/feature';
import { runFeature } from '../../run/feature';

/** The parts of the product that plug into the job editor. */
export const FEATURES: readonly Feature[] = [runFeature, assistantFeature];
