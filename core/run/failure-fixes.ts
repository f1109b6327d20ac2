/** Where the runtime's message says which value to set, the editor offers to set it. */
import type { Intent } from '../model/intent';
import type { Json } from '../syntax/json';
import type { RunFailure } from './failure';
import { counted } from './wording';

export interface FailureFix {
  title: string;
  intent: Extract<Intent, { kind: 'set' }>;
}

type Offer = [title: string, path: string[], value: Json];

/** By the words of the advice. A number in them is handed on. */
const OFFERS: [advice: RegExp, offers: (number: number) => Offer[]][] = [
  [/the option mergeSchema/, () => [['Allow New Columns', ['options', 'mergeSchema'], true]]],
  [/is the header, set skip_rows to (\d+)/, (lines) => [[`Skip ${counted(lines, 'Line')}`, ['skip_rows'], lines]]],
  [/Set the option skipTotals: true/, () => leaveOutOrKeep('Totals', 'skipTotals')],
  [/Set the option skipUnits: true/, () => leaveOutOrKeep('Units', 'skipUnits')],
];

function leaveOutOrKeep(rows: string, option: string): Offer[] {
  return [
    [`Leave Out ${rows}`, ['options', option], true],
    ['Read as Data', ['options', option], false],
  ];
}

export function failureFixes({ message, location }: Pick<RunFailure, 'message' | 'location'>): FailureFix[] {
  if (!location) return [];
  return OFFERS.flatMap(([advice, offers]) => {
    const match = advice.exec(message);
    return match ? offers(Number(match[1])) : [];
  }).map(([title, path, value]) => ({ title, intent: { kind: 'set', node: location.node, path, value } }));
}
