import { libraryDefinitions, type Definition, type Import } from './library';
import { INDENT } from '../syntax/python';
import { namesIn } from '../syntax/python-code';

/** What the code that we write may name without defining. */
const AMBIENT: Import[] = [
  { module: 'sys', name: 'sys' },
  { module: 'pyspark.sql', member: 'functions as F', name: 'F' },
];

export interface Bundled {
  text: string;
  /** The number, from 1, of the line on which `body` starts. */
  bodyLine: number;
}

/** A whole script: its docstring, the imports, `body`, the helpers that are reached, and `ending`. */
export function withHelpers(docstring: string, body: string, ending: string): Bundled {
  const named = namesIn(`${body}\n${ending}`);
  const helpers = reachedFrom(named);
  const imports = [...AMBIENT.filter(({ name }) => named.has(name)), ...helpers.flatMap((helper) => helper.imports)];
  const head = `${docstring}\n\n${importBlock(imports)}\n\n\n`;
  const divider = '# Helpers. Everything that is particular to this job is above.';
  const text = `${head}${[body, divider, ...helpers.map(({ code }) => code), ending].join('\n\n\n')}\n`;
  return { text, bodyLine: head.split('\n').length };
}

/** The names that a script's own variables must leave alone. */
export function helperNames(): string[] {
  return [...AMBIENT, ...libraryDefinitions()]
    .map(({ name }) => name)
    .concat(libraryDefinitions().flatMap(({ imports }) => imports.map(({ name }) => name)));
}

function reachedFrom(names: Set<string>): Definition[] {
  const byName = new Map(libraryDefinitions().map((definition) => [definition.name, definition]));
  const reached = new Set(names);
  for (const name of reached) byName.get(name)?.uses.forEach((used) => reached.add(used));
  return libraryDefinitions().filter(({ name }) => reached.has(name));
}

/** Grouped and sorted as isort does. */
function importBlock(imports: Import[]): string {
  const isSpark = ({ module }: Import): boolean => /^(pyspark|py4j|grpc)\b/.test(module);
  const sections = [imports.filter((one) => !isSpark(one)), imports.filter(isSpark)];
  return sections.map(importLines).filter(Boolean).join('\n\n');
}

function importLines(imports: Import[]): string {
  const modules = [...new Set(imports.map(({ module }) => module))].sort();
  const plain = modules.filter((module) => imports.some((one) => one.module === module && !one.member));
  const from = modules.flatMap((module) => {
    const members = [...new Set(imports.flatMap((one) => (one.module === module && one.member ? [one.member] : [])))];
    const renamed = members.filter((member) => member.includes(' as ')).sort();
    const others = members.filter((member) => !renamed.includes(member)).sort(byKindThenName);
    const long = `from ${module} import ${others.join(', ')}`.length > 120;
    const listed = long ? `(\n${others.map((member) => `${INDENT}${member},\n`).join('')})` : others.join(', ');
    return [listed, ...renamed].filter(Boolean).map((members) => `from ${module} import ${members}`);
  });
  return [...plain.map((module) => `import ${module}`), ...from].join('\n');
}

function byKindThenName(left: string, right: string): number {
  const key = (name: string): string =>
    `${name === name.toUpperCase() ? 0 : /^[A-Z]/.test(name) ? 1 : 2}${name.toLowerCase()}`;
  return key(left) < key(right) ? -1 : 1;
}
