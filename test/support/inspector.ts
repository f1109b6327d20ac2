import type { Keyboard, Locator } from 'playwright-core';
import { openCanvas } from './canvas';
import { eventually, focusArrives, type EditorWindow } from './editor';

export const ORDERS = {
  id: 'orders',
  type: 'source',
  format: 'csv',
  path: 'data/orders.csv',
  schema: 'id INT, customer_id INT, qty INT, price DOUBLE, status STRING',
};

/** Opens a job that has the source `orders` and these steps, each fed by it unless it names its input. */
export async function openForms(editor: EditorWindow, steps: object[], settings: object = {}) {
  await editor.write({ 'data/orders.csv': 'id,customer_id,qty,price,status\n1,7,2,9.5,paid\n' });
  const nodes = [ORDERS, ...steps.map((step) => ({ input: 'orders', ...step }))];
  const canvas = await openCanvas(editor, 'forms.job.json', { version: 1, name: 'forms', ...settings, nodes });
  const { inspector } = canvas;
  const keyboard: Keyboard = editor.page.keyboard;
  const box = (name: string): Locator => inspector.getByRole('textbox', { name, exact: true });
  const suggestions = editor.webview.locator('.suggestions:not(.cm-tooltip-autocomplete-disabled)');
  const uri = await editor.evaluate((vscode, file) => vscode.Uri.file(file).toString(), editor.path('forms.job.json'));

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
      await editor.command('jobgraph.reveal', uri, id, path);
      await box('Id').getByText(id, { exact: true }).waitFor();
      await focusArrives(inspector);
    },

    /** Replaces a box's text, key by key. */
    async type(name: string, text: string): Promise<void> {
      await box(name).focus();
      await keyboard.press('ControlOrMeta+a');
      await (text === '' ? keyboard.press('Backspace') : keyboard.type(text));
    },

    /** Waits for a node's own fields to be exactly these. */
    async expectFields(id: string, fields: object): Promise<void> {
      await eventually(async () => {
        const { id: _id, type, input, with: _with, ...own } = (await canvas.values(id)) ?? {};
        return own;
      }).toEqual(fields);
    },
  };
}
