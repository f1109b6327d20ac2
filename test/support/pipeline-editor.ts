import { CanvasPage } from './canvas';
import type { Workbench } from './workbench';

const FILE = 'sales.pipeline.json';

/** Writes a pipeline with these keys, and opens it in its editor. */
export async function openPipeline(editor: Workbench, pipeline: object) {
  await editor.write({ [FILE]: { version: 1, name: 'sales', warehouse: 'lake', ...pipeline } });
  await editor.open(FILE);
  const page = new CanvasPage(editor, FILE);
  await page.surface.getByRole('heading', { name: 'Gold' }).waitFor();
  return {
    page,
    button: (name: string) => editor.webview.getByRole('button', { name, exact: true }),
    box: (name: string) => page.inspector.getByRole('textbox', { name, exact: true }),
    select: (name: string) => page.inspector.getByRole('combobox', { name, exact: true }),
    card: (id: string) => page.surface.locator(`.step[data-id="${id}"]`),
    steps: async (): Promise<Record<string, unknown>[]> => JSON.parse(await page.text()).steps,
  };
}
