/** What the tests of the Run panel share. */
import type { CanvasPage } from './canvas';
import { clustersFile, SPARK } from './editor-spark';

export const FILES = {
  'jobgraph.json': clustersFile(),
  'orders.csv': `id,customer,day,price
1,Ana,2026-01-05,12
2,,2026-02-10,30
3,Carla,2026-02-11,free
4,,2026-02-12,7
`,
};
export const ORDERS = { id: 'orders', type: 'source', format: 'csv', path: 'orders.csv' };
export const writing = (input: string): object => ({
  id: 'result',
  type: 'destination',
  input,
  format: 'json',
  path: 'out',
});

export const button = (canvas: CanvasPage, name: string) => canvas.panel.getByRole('button', { name, exact: true });

export async function headline(canvas: CanvasPage): Promise<string> {
  const title = canvas.panel.getByRole('heading', { name: /^(?!Running|Checking)/ });
  await title.waitFor(SPARK);
  return title.innerText();
}
