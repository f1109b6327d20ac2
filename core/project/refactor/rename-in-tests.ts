/** A job's tests name its columns too: in the rows that they give, and in those that they expect. */
import { asList, asObject, asText, type Json, type JsonPath } from '../../syntax/json';
import { parseSqlSchema } from '../../syntax/sql/parse';
import { quoteName } from '../../syntax/sql/quote';
import type { FileChanges } from './file-changes';
import type { PiecePlan } from './plan-piece';

export function renameInTests({ piece, givers, keepers }: PiecePlan, to: string, changes: FileChanges): void {
  const { graph, analysis, key } = piece.strands;
  const hasNewName = (link: string): boolean => {
    const { node, port } = graph.output(link) ?? {};
    const flow = node && !givers.has(node) && !keepers.has(node) ? analysis.nodes.get(node) : undefined;
    return (port === undefined ? flow?.output : flow?.ports.get(port))?.columns.some(piece.has) === true;
  };
  const renameRows = (rows: Json | undefined, path: JsonPath): void =>
    asList(rows).forEach((row, at) => {
      for (const name of Object.keys(asObject(row)).filter((own) => own.toLowerCase() === key))
        changes.replace({ path: [...path, at, name], inKey: true }, name, { start: 0, end: name.length }, to);
    });

  asList(asObject(changes.json.value).tests).forEach((test, at) => {
    for (const part of ['sources', 'expect']) {
      for (const [link, given] of Object.entries(asObject(asObject(test)[part])).filter(([id]) => hasNewName(id))) {
        const path = ['tests', at, part, link];
        const schema = asText(asObject(given).schema);
        renameRows(given, path);
        renameRows(asObject(given).rows, [...path, 'rows']);
        for (const field of parseSqlSchema(schema).tree.filter(({ name }) => name.toLowerCase() === key))
          changes.replace({ path: [...path, 'schema'] }, schema, field.at, quoteName(to));
      }
    }
  });
}
