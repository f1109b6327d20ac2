import type { Keyboard, Locator } from 'playwright-core';
import { PALETTE } from '../../core/catalog/catalog';
import { openCanvas } from './canvas';
import { eventually, focusArrives } from './waiting';
import type { Workbench } from './workbench';

export const ORDERS = {
  id: 'orders',
  type: 'source',
  format: 'csv',
  path: 'data/orders.csv',
  schema: 'id INT, customer_id INT, qty INT, price DOUBLE, status STRING',
};

/** One unlinked node for each item of the palette. */
export const PALETTE_NODES = PALETTE.map(({ values }, index) => ({ id: `n${index}`, input: undefined, ...values }));

/** Opens a job that has the source `orders` and these steps, each fed by it unless it names its input. */
export async function openForms(editor: Workbench, steps: object[], settings: object = {}) {
  await editor.write({ 'data/orders.csv': 'id,customer_id,qty,price,status\n1,7,2,9.5,paid\n' });
  const nodes = [ORDERS, ...steps.map((step) => ({ input: 'orders', ...step }))];
  const canvas = await openCanvas(editor, 'forms.job.json', { version: 1, name: 'forms', ...settings, nodes });
  const { inspector } = canvas;
  const keyboard: Keyboard = editor.page.keyboard;
  const box = (name: string): Locator => inspector.getByRole('textbox', { name, exact: true });
  const suggestions = editor.webview.locator('.suggestions:not(.cm-tooltip-autocomplete-disabled)');

  return {
    canvas,
    inspector,
    keyboard,
    box,
    button: (name: string | RegExp): Locator => inspector.getByRole('button', { name, exact: true }),
    select: (name: string): Locator => inspector.getByRole('combobox', { name, exact: true }),
    checkbox: (name: string): Locator => inspector.getByRole('checkbox', { name, exact: true }),
    suggestion: (name: string): Locator =>
      suggestions.getByRole('option').filter({ has: editor.webview.getByText(name, { exact: true }) }),

    /** Shows a node's form as the Problems panel does, which works wherever the node is on the canvas. */
    async show(id: string, path: (string | number)[] = []): Promise<void> {
      await editor.command('jobgraph.reveal', editor.uri(canvas.file), id, path);
      await box('Id').getByText(id, { exact: true }).waitFor();
      await focusArrives(inspector);
    },

    /** Replaces a box's text, key by key. */
    async type(name: string, text: string): Promise<void> {
      await box(name).focus();
      await keyboard.press('ControlOrMeta+a');
      await (text === '' ? keyboard.press('Backspace') : keyboard.type(text));
    },

    /** Opens every fold in a narrow inspector. Gives the paths of its fields, and the pixels by which it overflows. */
    unfoldNarrow: () =>
      inspector.evaluate(async (pane) => {
        pane.style.width = '280px';
        const closed = (): HTMLElement | null => pane.querySelector('.fold-title[aria-expanded=false]');
        for (let fold = closed(); fold; fold = closed()) await Promise.resolve(fold.click());
        const body = pane.querySelector('.inspector-body') ?? pane;
        const fields = [...pane.querySelectorAll<HTMLElement>('.field:has(.cm-content, select, input, button)')];
        return { paths: fields.map((field) => field.dataset.path), overflow: body.scrollWidth - body.clientWidth };
      }),

    /** Waits for a node's own fields to be exactly these. */
    async expectFields(id: string, fields: object): Promise<void> {
      await eventually(async () => {
        const { id: _id, type, input, with: _with, ...own } = (await canvas.values(id)) ?? {};
        return own;
      }).toEqual(fields);
    },
  };
}
