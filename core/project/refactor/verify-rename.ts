/** A rename's last check: the renamed project, analysed afresh, differs in that name alone. */
import { Refusal } from '../../edit/refusal';
import { typeText } from '../../syntax/sql/data-type';
import type { Output } from '../outputs';
import type { ProjectIndex } from '../project-index';
import { nodeInWords } from '../units';
import type { Names } from './plan-piece';
import type { Thread } from './thread';

export function verifyRename({ index, tables }: Thread, renamed: ProjectIndex, { from, to }: Names): void {
  const refuse = (why: string): never => {
    throw new Refusal(`"${from}" cannot be renamed safely: ${why}`);
  };
  for (const id of index.links.order) {
    const [before, after] = [index.summaryOf(id), renamed.summaryOf(id)];
    if (!before || !after || before === after) continue;
    const known = index.analyse(before.unit).findings.map(({ node, code }) => `${code} ${node.id}`);
    for (const { node, code, message } of renamed.analyse(after.unit).findings) {
      const at = known.indexOf(`${code} ${node.id}`);
      // A new `rename` may be for a column that is only perhaps there.
      const isNew = !before.unit.job.nodes.some((old) => old.id === node.id);
      if (at >= 0) known.splice(at, 1);
      else if (!isNew) refuse(`${nodeInWords(after.unit, node.includedBy ?? node.id)} would fail. ${message}`);
    }
    for (const { node, place } of index.links.writesOf(id)) {
      const [old, now] = [before.outputs.get(node), after.outputs.get(node)];
      const wanted = (name: string): string =>
        tables.has(place.key) && name === from.toLowerCase() ? to.toLowerCase() : name;
      if (old?.complete && columnsOf(old, wanted) !== columnsOf(now))
        refuse(
          `other columns of ${place.name} would change too, as one does that is named after it. Give those an alias first.`,
        );
    }
  }
}

function columnsOf(output: Output | undefined, rename = (name: string): string => name): string {
  return JSON.stringify(output?.fields.map(({ name, type }) => [rename(name.toLowerCase()), typeText(type)]));
}
