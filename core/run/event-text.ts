import { markText } from './load-state';
import type { RunUpdate } from './result';
import { counted, maintainedText, writtenText } from './wording';
import { linkTo } from '../model/links';

/** What a node reported, in words for a terminal or a log. */
export function eventText(update: RunUpdate): string | undefined {
  switch (update.type) {
    case 'restarted':
      return update.message;
    case 'port':
      return `${linkTo(update.node, update.port ?? undefined)}: gave ${counted(update.rows, 'row')}`;
    case 'read':
      return `${update.node}: read ${counted(update.rows, 'row')}`;
    case 'rule':
      return `${update.node}: ${update.severity.toUpperCase()} ${update.code}${update.message && `: ${update.message}`}`;
    case 'offenders': {
      const fields = Object.entries(update.fields).flatMap(([name, rows]) => (rows > 0 ? [`${name}: ${rows}`] : []));
      return update.rows > 0
        ? `${update.node}: the schema is broken by ${counted(update.rows, 'row')} (${fields.join(', ')})`
        : undefined;
    }
    case 'warning':
      return `${update.node}: warning: ${update.message}`;
    case 'batch':
      return `${update.node}: ${update.text}`;
    case 'mark':
      return `${update.node} → ${update.destination}: ${update.text === null ? '' : 'loaded so far: '}${markText(update)}`;
    case 'debug':
      return `${update.node}:\n${update.text.trimEnd()}`;
    case 'written':
      return `${update.node}: wrote ${writtenText(update) || 'its rows'} to ${update.path} (${update.mode})`;
    case 'maintained':
      return maintainedText(update);
    default:
      return undefined;
  }
}
