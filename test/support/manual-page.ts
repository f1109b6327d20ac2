/** Reads the files and commands out of a page of the manual. docs/contributing.md says how a page marks them. */
import { readFileSync } from 'node:fs';

export interface PageFile {
  section: string;
  name: string;
  text: string;
}

export interface PageCommand {
  section: string;
  line: string;
  /** The output that the page shows below it. */
  shown: string[];
}

const HEADING_OR_BLOCK = /^#+ (?<heading>.*)|(?:`(?<name>[^`\n]+)`:\n\n)?^```(?<language>\w*)\n(?<text>[^]*?)^```$/gm;

/** In the page's order. `page` is a path below docs/. */
export function readPage(page: string): (PageFile | PageCommand)[] {
  let section = '';
  return [...readFileSync(`docs/${page}`, 'utf8').matchAll(HEADING_OR_BLOCK)].flatMap<PageFile | PageCommand>(
    ({ groups: { heading, name, language, text = '' } = {} }) => {
      section = heading ?? section;
      if (language === 'console') return commandsIn(text).map((command) => ({ section, ...command }));
      return name && language !== 'sh' ? [{ section, name, text }] : [];
    },
  );
}

/** Each file as the page last shows it. */
export function pageFiles(page: string): Record<string, string> {
  return Object.fromEntries(readPage(page).flatMap((part) => ('name' in part ? [[part.name, part.text]] : [])));
}

/** A command's words, where quotes hold spaces. */
export function wordsOf(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([whole, double, single]) => double ?? single ?? whole);
}

function commandsIn(text: string): Omit<PageCommand, 'section'>[] {
  return text
    .split(/^\$ /m)
    .slice(1)
    .map((entry) => {
      const [line = '', ...shown] = entry.trimEnd().split('\n');
      return { line, shown };
    });
}
