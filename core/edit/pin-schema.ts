import { formatOf } from '../catalog/formats/formats';
import type { Intent } from '../model/intent';
import type { JobNode } from '../model/job';
import type { ColumnInfo } from '../run/events';
import { asText } from '../syntax/json';

/** Declares the columns that a source was seen to have. Their types are guesses, so they may change no later value. */
export function pinSchema({ id, values }: JobNode, columns: readonly ColumnInfo[]): Intent[] {
  const quoted = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll('`', '``')}\``);
  const schema = columns.map(({ name, type }) => `${quoted(name)} ${type}`).join(', ');
  const pin: Intent = { kind: 'set', node: id, path: ['schema'], value: schema };
  const mayGuess = formatOf(asText(values.format))?.readOptions.exactTypes !== undefined;
  return mayGuess ? [pin, { kind: 'set', node: id, path: ['options', 'exactTypes'], value: true }] : [pin];
}
