import type { FrameLocator, Locator, Page } from 'playwright-core';
import { parseJob, type Job } from '../../core/model/job';
import type { JsonObject } from '../../core/syntax/json';
import { eventually, focusArrives, steady, type Point } from './waiting';
import type { Workbench } from './workbench';

/** Two sources, a join with a side chain and a destination. It has no errors, and no positions. */
export const JOINED_JOB = {
  version: 1,
  name: 'joined',
  nodes: [
    { id: 'orders', type: 'source', format: 'csv', path: 'orders.csv', schema: 'id INT, shop INT, qty INT' },
    { id: 'big', type: 'filter', input: 'orders', condition: 'qty > 1' },
    { id: 'shops', type: 'source', format: 'csv', path: 'shops.csv', schema: 'shop INT, city STRING' },
    { id: 'once', type: 'distinct', input: 'shops' },
    { id: 'both', type: 'join', input: 'big', with: 'once', on: ['shop'], how: 'left' },
    { id: 'out', type: 'destination', input: 'both', format: 'json', path: 'out' },
  ],
};

export const JOINED_WIRING = ['orders', 'orders>big', 'shops', 'shops>once', 'big+once>both', 'both>out'];

export function joinedJobWith(...nodes: object[]): object {
  return { ...JOINED_JOB, nodes: [...JOINED_JOB.nodes, ...nodes] };
}

/** Writes the job if one is given, opens it on the canvas and waits until that is drawn. */
export async function openCanvas(editor: Workbench, file: string, job?: string | object): Promise<CanvasPage> {
  if (job !== undefined) await editor.write({ [file]: job });
  await editor.open(file);
  const canvas = new CanvasPage(editor, file);
  await canvas.drawn();
  return canvas;
}

/** Types at the end of the condition of the joined job's filter. */
export async function appendToCondition(canvas: CanvasPage, text: string): Promise<void> {
  await canvas.select('big');
  await canvas.field('Condition').click();
  await canvas.press('End');
  await canvas.type(text);
}

/** A job canvas, as its user sees and handles it. */
export class CanvasPage {
  constructor(
    readonly editor: Workbench,
    readonly file: string,
    readonly view: FrameLocator | Page = editor.webview,
  ) {}

  get surface(): Locator {
    return this.view.getByRole('main');
  }

  get palette(): Locator {
    return this.view.getByRole('navigation', { name: 'Palette' });
  }

  get inspector(): Locator {
    return this.view.getByRole('complementary', { name: 'Inspector' });
  }

  /** The open panel under the canvas. */
  get panel(): Locator {
    return this.view.locator('#panel-view');
  }

  get picker(): Locator {
    return this.view.locator('.picker');
  }

  get nodes(): Locator {
    return this.view.locator('.react-flow__node');
  }

  node(id: string): Locator {
    return this.view.locator(`.react-flow__node[data-id="${id}"]`);
  }

  input(id: string, handle = 'input'): Locator {
    return this.node(id).locator(`.port[data-input="${handle}"]`);
  }

  /** `link` is a node's id, or `id.port`. */
  output(link: string): Locator {
    return this.surface.locator(`.port[data-output="${link}"]`);
  }

  link(from: string, to: string): Locator {
    return this.view.locator(`.react-flow__edge[aria-label="Link from ${from} to ${to}"]`);
  }

  paletteItem(title: string): Locator {
    return this.palette.getByRole('button', { name: title, exact: true });
  }

  field(label: string): Locator {
    return this.inspector.getByRole('textbox', { name: label, exact: true });
  }

  /** A button of the toolbar over the selection. */
  action(name: string): Locator {
    return this.surface.getByRole('toolbar').getByRole('button', { name, exact: true });
  }

  selected(): Promise<string[]> {
    return this.nodes.and(this.view.locator('.selected')).evaluateAll((all) => all.map((it) => it.dataset.id ?? ''));
  }

  /** The id of the node that has the keyboard's focus. */
  focused(): Promise<string | undefined> {
    return this.surface.evaluate(() => (document.activeElement as HTMLElement | null)?.dataset.id);
  }

  /** Waits until the graph has been brought into view, which follows its first drawing, and stands still. */
  async drawn(): Promise<void> {
    const viewport = this.surface.locator('.react-flow__viewport');
    const isUnmoved = () =>
      viewport.evaluate((element) => new DOMMatrix(getComputedStyle(element).transform).isIdentity);
    await eventually(isUnmoved).toBe(false);
    await steady(viewport);
  }

  /** Clicks a node, which opens it in the inspector. */
  async select(id: string): Promise<void> {
    await this.drawn();
    const title = this.node(id).locator('.card-title');
    const inSight = await title.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === element;
    });
    if (!inSight) await this.fit();
    await title.click();
    await this.inspector.waitFor();
  }

  async openSettings(): Promise<void> {
    await this.view.getByRole('button', { name: 'job settings' }).click();
    await this.inspector.waitFor();
  }

  async openPanel(title: string): Promise<Locator> {
    const tab = this.view.getByRole('tablist', { name: 'Panels' }).getByRole('tab', { name: title });
    if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
    return this.panel;
  }

  async fit(): Promise<void> {
    await this.view.getByRole('button', { name: 'Fit to view' }).click();
  }

  /** A point of the canvas, given as fractions of its width and height. */
  async pointAt(across: number, down: number): Promise<Point> {
    const box = await this.surface.boundingBox();
    if (!box) throw new Error('The canvas is not visible.');
    return { x: box.x + across * box.width, y: box.y + down * box.height };
  }

  /** The point half way along a link. */
  async pointOnLink(from: string, to: string): Promise<Point> {
    await this.drawn();
    const path = this.link(from, to).locator('.react-flow__edge-path');
    const { x, y } = await path.evaluate((line: SVGPathElement) => {
      const middle = line.getPointAtLength(line.getTotalLength() / 2);
      const { x, y } = middle.matrixTransform(line.getScreenCTM() ?? undefined);
      return { x, y };
    });
    const page = await this.view.locator('.editor').boundingBox();
    return { x: x + (page?.x ?? 0), y: y + (page?.y ?? 0) };
  }

  /** Clicks the empty canvas, which gives it the keyboard and selects nothing. */
  async clickBackground(): Promise<void> {
    const { x, y } = await this.pointAt(0.5, 0.97);
    await this.editor.page.mouse.click(x, y);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.editor.page.keyboard.press(key);
  }

  type(text: string): Promise<void> {
    return this.editor.page.keyboard.type(text);
  }

  /** Presses a key that goes through VS Code, and waits until it has put the focus in `target`. */
  async pressToFocus(key: string, target: Locator): Promise<void> {
    await this.press(key);
    await focusArrives(target);
  }

  /** The document's text, saved or not. */
  async text(): Promise<string> {
    return (await this.editor.text(this.file)) ?? '';
  }

  async job(): Promise<Job> {
    return parseJob(await this.text()).job;
  }

  async values(id: string): Promise<JsonObject | undefined> {
    return (await this.job()).nodes.find((node) => node.id === id)?.values;
  }

  /** The document's nodes in file order, each as `id`, `input>id` or `input+with>id`. */
  async wiring(): Promise<string[]> {
    const { nodes } = await this.job();
    return nodes.map(({ id, input = '', with: second }) => {
      const inputs = second === undefined ? input : `${input}+${second}`;
      return inputs === '' ? id : `${inputs}>${id}`;
    });
  }
}
