/** Dragging and typing on a canvas of 500 nodes, against a bare React Flow page with as many. */
import { build } from 'esbuild';
import { chromium, type Browser, type Page } from 'playwright-core';
import { printJob } from '../core/syntax/print-json';
import { COLUMN_PITCH, ROW_PITCH } from '../core/layout/spots';
import { forBrowser } from '../scripts/bundling';
import { plainTheme } from '../scripts/plain-theme';
import type { PageSetup } from './canvas-host';
import { median } from './median';

const NODES = 500;
const NODES_IN_A_ROW = 16;
const ROUNDS = 3;
const FRAMES = 60;
const MOST_RATIO = 1.5;
const SUBJECT = '.react-flow__node[data-id="step_17"]';

const VIEWS = {
  'all in view': { x: 40, y: 40, zoom: 0.22 },
  'half size': { x: 40, y: 40, zoom: 0.5 },
  'full size': { x: 40, y: 40, zoom: 1 },
};

interface Bundle {
  script: string;
  style: string;
}

function jobText(): string {
  const ids = Array.from({ length: NODES }, (_, index) => `step_${index}`);
  const nodes = ids.map((id, index) =>
    index % NODES_IN_A_ROW === 0
      ? { id, type: 'source', format: 'csv', path: `data/${id}.csv` }
      : { id, type: 'filter', input: ids[index - 1], condition: `amount > ${index}` },
  );
  const spotOf = (index: number) => [
    (index % NODES_IN_A_ROW) * COLUMN_PITCH,
    Math.floor(index / NODES_IN_A_ROW) * ROW_PITCH,
  ];
  return printJob({
    version: 1,
    name: 'bench',
    nodes,
    layout: Object.fromEntries(ids.map((id, at) => [id, spotOf(at)])),
  });
}

async function bundle(...modules: string[]): Promise<Bundle> {
  const { outputFiles } = await build({
    ...forBrowser,
    stdin: { contents: modules.map((module) => `import './${module}';`).join('\n'), resolveDir: '.' },
    loader: { '.ttf': 'dataurl' },
    minify: true,
    outdir: 'unwritten',
    write: false,
  });
  const output = (ending: string): string => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  return { script: output('.js'), style: plainTheme(output('.css')) + output('.css') };
}

async function open(browser: Browser, { script, style }: Bundle, setup: PageSetup): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.on('pageerror', (error) => console.error(error));
  await page.setContent('<div id="root"></div>');
  await page.evaluate((given) => Object.assign(window, { setup: given }) && undefined, setup);
  await page.addStyleTag({ content: style });
  await page.addScriptTag({ content: script });
  await page.locator('.react-flow__edge').first().waitFor({ state: 'attached' });
  return page;
}

/** Milliseconds a frame while the pointer moves once in each, out and back. */
async function dragFrameTime(page: Page): Promise<number> {
  return page.locator(SUBJECT).evaluate(async (node, frames) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    const fire = (type: string, shift: number): boolean => {
      const at = { clientX: x + width / 2 + shift, clientY: y + height / 2 + shift };
      return node.dispatchEvent(new MouseEvent(type, { ...at, view: window, bubbles: true, buttons: 1 }));
    };
    const frame = (): Promise<number> => new Promise(requestAnimationFrame);
    fire('mousedown', 0);
    for (const shift of [5, 10]) await (fire('mousemove', shift), frame());
    const places = new Set<string>();
    const start = performance.now();
    for (let step = 1; step <= frames; step++) {
      fire('mousemove', 10 + 12 * Math.min(step, frames - step));
      await frame();
      places.add((node as HTMLElement).style.transform);
    }
    const elapsed = performance.now() - start;
    fire('mousemove', 5);
    fire('mouseup', 5);
    if (places.size < frames / 3) throw new Error('The node did not follow the pointer.');
    return elapsed / frames;
  }, FRAMES);
}

/** React stores an element's props on it, and replaces them whenever the component that draws it renders. */
async function cardsRenderedByKeystroke(page: Page): Promise<number> {
  await page.locator(SUBJECT).click();
  await page.getByRole('textbox', { name: 'Condition', exact: true }).click();
  await page.keyboard.press('End');
  const props = await page.evaluateHandle(() => {
    const propsOf = (card: Element): unknown =>
      Object.entries(card).find(([key]) => key.startsWith('__reactProps'))?.[1];
    return { propsOf, before: [...document.querySelectorAll('.card')].map((card) => [card, propsOf(card)] as const) };
  });
  await page.keyboard.type('9');
  await page.locator(SUBJECT).getByText('amount > 179').waitFor();
  await page.waitForTimeout(500);
  return props.evaluate(({ propsOf, before }) => before.filter(([card, last]) => propsOf(card) !== last).length);
}

async function main(): Promise<void> {
  const canvasBundle = await bundle('bench/canvas-host', 'webview/main');
  const bareBundle = await bundle('bench/canvas-bare-page');
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
  console.log('| Dragging among 500 nodes | Canvas | Bare React Flow | Ratio | Target |\n|---|---|---|---|---|');
  try {
    for (const [view, viewport] of Object.entries(VIEWS)) {
      const setup = { text: jobText(), viewport };
      const [canvas, bare] = [await open(browser, canvasBundle, setup), await open(browser, bareBundle, setup)];
      const rounds: [number, number][] = [];
      for (let round = 0; round < ROUNDS; round++)
        rounds.push([await dragFrameTime(canvas), await dragFrameTime(bare)]);
      const [ours, theirs] = [median(rounds.map(([time]) => time)), median(rounds.map(([, time]) => time))];
      const cells = [view, `${ours.toFixed(1)} ms`, `${theirs.toFixed(1)} ms`, (ours / theirs).toFixed(2), MOST_RATIO];
      console.log(`| ${cells.join(' | ')} |`);
      if (ours / theirs > MOST_RATIO) process.exitCode = 1;

      if (viewport.zoom === 1) {
        const rendered = await cardsRenderedByKeystroke(canvas);
        console.log(`\nA keystroke renders ${rendered} of ${NODES} nodes (target 1)`);
        if (rendered !== 1) process.exitCode = 1;
      }
      await Promise.all([canvas.close(), bare.close()]);
    }
  } finally {
    await browser.close();
  }
}

void main();
