/** How much of its source a preview reads. Only that of its main chain is cut: part of a join's other side would show matches as missing. */
import { withCollects } from '../../core/codegen/plan';
import { joinKind } from '../../core/catalog/transforms/join';
import type { Graph } from '../../core/model/graph';
import type { JobNode } from '../../core/model/job';
import { asText, type Json } from '../../core/syntax/json';
import { tokenize } from '../../core/syntax/sql/lexer';
import { aggregates } from '../../core/trace/sql';
import { diskFiles } from '../system/disk-files';

const SAMPLE_ROWS = 10_000;

/** Local data up to this size is read whole in about the time that it would take to count a sample. */
const SMALL_BYTES = 16 * 2 ** 20;

/** Up to this size, sure types cost about as little as those of the first lines. */
const TINY_BYTES = 2 ** 20;

/** A head has room for a filter to drop most of its rows. */
const HEAD_LINES = { forEachRow: 10, least: 1_000, most: 2 * SAMPLE_ROWS };

const words = (list: string): Set<string> => new Set(list.split(' '));

/** Transforms that give no row until they have read all of theirs. */
const READS_EVERYTHING = words(
  'group_by sort distinct drop_duplicates keep_latest window sample repartition sql checkpoint',
);

const ROW_WISE = words(
  'cast rename drop clean_names fill_na flatten struct select with_column filter explode unpivot join destination',
);

/** With these, SQL looks at other rows than its own. */
const LOOKS_AROUND = words('OVER SELECT TABLE');

export interface SourceSample {
  source: JobNode;
  /** Only so many of its rows go on, which changes totals. */
  rows?: number;
  /** A reader of text may keep to so many lines, since no later one could change a row that they give. */
  headLines?: number;
}

/** `chain` is the main one, from the source. `sample` is as in a `PreviewRequest`. */
export async function planSample(
  graph: Graph,
  [source, ...transforms]: [JobNode, ...JobNode[]],
  { folder, limit, sample }: { folder: string; limit: number; sample?: boolean },
): Promise<SourceSample> {
  const sides = transforms.flatMap((transform) => graph.inputsOf(transform).slice(1));
  const collects = withCollects(graph, transforms).filter(({ type }) => type === 'collect');
  // With part of these, rows would show that a run does not give.
  const neededWhole = graph.upstreamOf([...sides, ...collects]);
  if (sample === false || source.type !== 'source' || neededWhole.includes(source)) return { source };
  const facts = await diskFiles(folder).stat(asText(source.values.path));
  const bytes = facts && !facts.isFolder ? facts.size : Infinity;
  const active = transforms.filter(({ muted }) => !muted);
  if (sample && bytes > SMALL_BYTES && active.some(({ type }) => READS_EVERYTHING.has(type)))
    return { source, rows: SAMPLE_ROWS, headLines: HEAD_LINES.most };
  if (bytes <= TINY_BYTES || !active.every(isRowWise)) return { source };
  return { source, headLines: Math.min(Math.max(limit * HEAD_LINES.forEachRow, HEAD_LINES.least), HEAD_LINES.most) };
}

/** Whether each row that it gives for some of its input is one that it gives for all. */
function isRowWise({ type, values }: JobNode): boolean {
  if (!ROW_WISE.has(type) || (type === 'join' && ['right', 'full'].includes(joinKind(values)))) return false;
  return textsIn({ ...values, type: null }).every(
    (text) => !aggregates(text) && !tokenize(text).some(({ key }) => LOOKS_AROUND.has(key)),
  );
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
