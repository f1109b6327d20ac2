/** The helpers in core/python, split into their top-level definitions. */
import sources from 'folder-text:core/python';
import { codeOnly, namesIn } from '../syntax/python-code';

export interface Import {
  module: string;
  /** What follows `from module import`; undefined for a plain `import module`. */
  member?: string;
  /** The name that it binds. */
  name: string;
}

export interface Definition {
  name: string;
  code: string;
  /** The other definitions that it names. */
  uses: string[];
  imports: Import[];
}

interface Module {
  after: string[];
  definitions: Definition[];
}

const IMPORT = /^(?:import (\S+)(?: as (\w+))?|from (\S+) import (?:\(([^)]*)\)|(.*)))/;
const DEFINED_NAME = /^(?:(?:def|class) )?([A-Za-z_]\w*)/m;

/** Top-level statements, each with the comments and decorators above it. */
function statementsOf(source: string): string[] {
  const starts = [...codeOnly(source).matchAll(/^(?:@.*\n(?:[\s)].*\n)*)*[A-Za-z_]/gm)].map(({ index }) => {
    const commentsAbove = /(?:^#.*\n)*$(?![^])/m.exec(source.slice(Math.max(0, index - 2000), index));
    return index - (commentsAbove?.[0].length ?? 0);
  });
  return starts.map((start, at) => source.slice(start, starts[at + 1]).trimEnd());
}

function importsIn(statement: string): Import[] | undefined {
  const [whole, plain, alias, module = '', bracketed, members] = IMPORT.exec(codeOnly(statement).trimStart()) ?? [];
  if (whole === undefined) return undefined;
  if (plain) return [{ module: alias ? `${plain} as ${alias}` : plain, name: alias ?? plain.split('.')[0] ?? plain }];
  return (bracketed ?? members ?? '')
    .split(',')
    .map((member) => member.trim())
    .filter(Boolean)
    .map((member) => ({ module, member, name: member.split(' as ').at(-1) ?? member }));
}

function parseModule(source: string): Module {
  const statements = statementsOf(source);
  const imports = statements.flatMap((statement) => importsIn(statement) ?? []);
  const fromSiblings = imports.filter(({ module }) => module.startsWith('.'));
  const named = statements
    .filter((statement) => !importsIn(statement))
    .map((code) => ({ code, name: DEFINED_NAME.exec(codeOnly(code))?.[1] ?? '' }));
  const visible = [...named, ...fromSiblings].map(({ name }) => name);
  const definitions = named.map(({ name, code }) => {
    const read = namesIn(code);
    const uses = visible.filter((other) => read.has(other));
    return { name, code, uses, imports: imports.filter((one) => !fromSiblings.includes(one) && read.has(one.name)) };
  });
  return { after: fromSiblings.map(({ module }) => `${module.slice(1)}.py`), definitions };
}

let parsed: Definition[] | undefined;

/** In an order in which Python can define them: each module after those that it imports. */
export function libraryDefinitions(): readonly Definition[] {
  if (parsed) return parsed;
  const definitions: Definition[] = [];
  const seen = new Set<string>();
  const visit = (file: string): void => {
    if (seen.has(file)) return;
    seen.add(file);
    const module = parseModule(sources[file] ?? '');
    module.after.forEach(visit);
    definitions.push(...module.definitions);
  };
  Object.keys(sources)
    .filter((file) => file.endsWith('.py'))
    .forEach(visit);
  return (parsed = definitions);
}
