/** The Python package that every script imports, as the text of its files. */
import sources from 'folder-text:python/jobgraph_runtime';
import { sourcesDictionary } from '../syntax/python';

export const RUNTIME_PACKAGE = 'jobgraph_runtime';

/** Its first two numbers, which are what a script asks for. */
export const RUNTIME_VERSION = /^__version__ = "(\d+\.\d+)/m.exec(sources['version.py'] ?? '')?.[1] ?? '';

/** By their paths, such as `jobgraph_runtime/engine/run.py`. Only the runner needs those of `host`. */
export function runtimeFiles({ withHost = false } = {}): Record<string, string> {
  const files = Object.entries(sources).filter(([name]) => withHost || !name.startsWith('host/'));
  return Object.fromEntries(files.map(([name, text]) => [`${RUNTIME_PACKAGE}/${name}`, text]));
}

/** Python after which the runtime can be imported, though none of its files is on the disk. */
export function embeddedRuntime(options?: { withHost: boolean }): string {
  const modules = sourcesDictionary(Object.entries(runtimeFiles(options)));
  const importer = (sources['host/embedded.py'] ?? '').replace(/^""".*"""\n+/, '');
  return `${importer}\n\nRUNTIME_SOURCES = ${modules}\n\nEmbeddedModules(RUNTIME_SOURCES).install()`;
}
