import { hasRows, startsFlow } from '../../core/catalog/ports';
import type { Preview } from '../../core/run/preview';
import { cellCondition, isAmbiguous, rowCondition } from '../../core/trace/cell-conditions';
import type { MenuItem } from '../controls/menu';
import type { Store } from '../editor/store';
import { columnsAt } from '../job-state/store';
import type { Row } from './cells';
import { trace, type TraceState } from './trace-store';

/** The traces that a preview's cell can start. */
export function traceItems(
  store: Store<TraceState>,
  { node: link, columns }: Preview,
  row: Row,
  at: number,
): MenuItem[] {
  const { graph } = store.state;
  const [node, column] = [graph.from(link), columns[at]];
  if (!node || !column || !hasRows(node.type)) return [];
  const item = (title: string, where: string | undefined, from?: string): MenuItem[] => {
    if (where === undefined) return [];
    return [
      { title, help: where, icon: 'debug-step-into', group: 'trace', run: () => void trace(store, { where, from }) },
    ];
  };
  const value = isAmbiguous(columns, column) ? undefined : cellCondition(column, row[at] ?? null);
  const mayHaveIt = (id: string): boolean => {
    const known = columnsAt(store.state, id);
    return !known?.complete || known.columns.some(({ name }) => name.toLowerCase() === column.name.toLowerCase());
  };
  const isFromSource =
    !startsFlow(node) && graph.upstreamOf([node]).some((each) => startsFlow(each) && mayHaveIt(each.id));
  return [
    ...item('Trace This Value from the Sources', isFromSource ? value : undefined),
    ...(node.type === 'destination'
      ? []
      : [
          ...item('Trace This Value from Here', value, link),
          ...item('Trace This Row from Here', rowCondition(columns, row), link),
        ]),
  ];
}
