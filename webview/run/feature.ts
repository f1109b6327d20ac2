import type { Feature } from '../editor/feature';

export const runFeature: Feature = {};
