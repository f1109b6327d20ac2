import type { JsonObject } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Shape } from '../../metamodel/field';
import { choiceOf, TRANSFORM } from '../../metamodel/shapes';

const ON_CLASH: Shape = {
  kind: 'choice',
  values: { refuse: 'Stop the run.', number: 'Number the later ones: total, total_2.' },
};

/** What has no accent to take off. The runtime's `transforms/names.py` must agree with all of this file. */
const SPELLED: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ł: 'l',
  þ: 'th',
  ı: 'i',
  '%': ' percent ',
  '#': ' number ',
  "'": '',
  '’': '',
};

const numbersClashes = (values: JsonObject): boolean => choiceOf(ON_CLASH, values.on_clash) === 'number';

export const cleanNames: NodeEntry = {
  ...TRANSFORM,
  type: 'clean_names',
  title: 'Clean names',
  icon: 'case-sensitive',
  help: 'Renames every column to snake_case without accents: “Preço Unitário” becomes preco_unitario.',
  fields: () => ({
    on_clash: {
      label: 'If names clash',
      help: 'What happens when two columns would get one name.',
      shape: ON_CLASH,
      default: 'refuse',
    },
  }),
  summary: (values) => (numbersClashes(values) ? 'snake_case, numbered' : 'snake_case'),
  columns: (values) => [
    {
      kind: 'reshape',
      reshape(input) {
        const plain = input.map(({ name }, at) => snakeCase(name) || `column_${at + 1}`);
        const names = numbersClashes(values) ? numbered(plain) : plain;
        return { columns: input.map(({ type }, at) => [{ name: names[at] ?? '', type }]), complete: true };
      },
    },
  ],
  python: (values, writer) =>
    writer.assign(
      call('jg.clean_names', [writer.node, writer.input], {
        number_clashes: numbersClashes(values) ? 'True' : undefined,
      }),
    ),
};

function snakeCase(name: string): string {
  const unaccented = name
    .normalize('NFKD')
    .replace(/(?<=[A-Za-z])[\u0300-\u036f]+/g, '')
    .normalize('NFC');
  const spaced = unaccented.replace(/[a-z](?=[A-Z])|[A-Z0-9](?=[A-Z][a-z]{2})/g, '$& ').toLowerCase();
  const words = spaced.replace(/[^a-z]/g, (letter) => SPELLED[letter] ?? letter).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.join('_').replace(/^[0-9]/, '_$&');
}

function numbered(names: string[]): string[] {
  const taken = new Set(names);
  const lastNumbers = new Map<string, number>();
  return names.map((name) => {
    let number = (lastNumbers.get(name) ?? 0) + 1;
    while (number > 1 && taken.has(`${name}_${number}`)) number++;
    lastNumbers.set(name, number);
    return number > 1 ? `${name}_${number}` : name;
  });
}
