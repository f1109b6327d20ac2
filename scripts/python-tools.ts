import path from 'node:path';
import type { RunUpdate } from '../core/run/result';
import { withDefaults } from '../runner/config/settings';
import { privateEnvironment } from '../runner/setup/python-environment';

export const printPhases = {
  onUpdate: (update: RunUpdate) => update.type === 'phase' && console.log(`${update.message}…`),
};

/** The Python of an environment in the cache folder, which is made on first use. */
export function pythonWith(requirements: string[]): Promise<string> {
  const folder = path.join(withDefaults().cacheFolder, requirements.join('-').replaceAll('==', '-'));
  return privateEnvironment(folder, requirements, printPhases);
}

export const pythonWithTools = (): Promise<string> => pythonWith(['ruff==0.17.8', 'mypy==2.5.0']);
