/** `npm run screenshots`: follows the tutorial in the packaged extension, and takes docs/images on the way. */
import type { Locator } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { Camera } from '../support/camera';
import { CanvasPage } from '../support/canvas';
import { EditorWindow, eventually } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';
import { pageFiles } from '../support/manual-page';
import { PATH } from '../support/whole-job';

const FILES = pageFiles('tutorial.md');

let editor: EditorWindow;
let camera: Camera;
let job: CanvasPage;
let pipeline: CanvasPage;

beforeAll(async () => {
  editor = await EditorWindow.launch();
  camera = new Camera(editor.page);
  job = new CanvasPage(editor, 'ingest.job.json');
  pipeline = new CanvasPage(editor, 'shop.pipeline.json');
  await editor.reset();
  await editor.page.setViewportSize({ width: 1440, height: 800 });
  await editor.settings({
    'breadcrumbs.enabled': false,
    'window.commandCenter': false,
    'workbench.activityBar.location': 'hidden',
    'workbench.layoutControl.enabled': false,
  });
  await editor.write({ 'jobgraph.json': clustersFile() });
});

afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') console.error(await editor.screenshot(`failed ${task.name}`));
});

afterAll(async () => {
  await editor.close();
  await camera.saveAnimation('tour');
});

const button = (name: string | RegExp): Locator => editor.webview.getByRole('button', { name, exact: true });
const box = (name: string | RegExp): Locator => job.inspector.getByRole('textbox', { name, exact: true }).first();
const grid = (of: string): Locator => job.panel.getByRole('grid', { name: `Rows of ${of}`, exact: true });
const save = (name: string): Promise<void> => editor.write({ [name]: FILES[name]! });

async function click(target: Locator): Promise<void> {
  await target.scrollIntoViewIfNeeded();
  await camera.frame(600, target);
  await target.click();
}

async function fill(name: string | RegExp, text: string): Promise<void> {
  await box(name).click();
  await job.press('ControlOrMeta+a');
  await editor.page.keyboard.insertText(text);
  await job.inspector.getByRole('heading').first().click();
}

/** Problems trail the text, and are in by the time that it is saved. */
const saved = (): Promise<void> => editor.statusBar.getByText('Saved', { exact: true }).waitFor();

async function choose(name: string, label: string): Promise<void> {
  const select = job.inspector.getByRole('combobox', { name, exact: true });
  await select.selectOption({ label });
  await select.scrollIntoViewIfNeeded();
}

async function run(page: CanvasPage): Promise<void> {
  await page.openPanel('Run');
  await click(page.panel.getByRole('button', { name: 'Run', exact: true }));
  await button('Cancel').waitFor();
  await button('Cancel').waitFor({ state: 'hidden', ...SPARK });
  await page.panel.getByRole('heading', { name: 'Succeeded' }).waitFor();
}

/** The editor has made the file that the tutorial shows. */
async function expectAsShown(page: CanvasPage): Promise<void> {
  const { layout, ...made } = JSON.parse(await page.text());
  expect(made).toEqual(JSON.parse(FILES[page.file]!));
}

test('start a pipeline', async () => {
  await save('landing/2026-03-13.csv');
  await editor.palette('Jobgraph: New Pipeline');
  await editor.answer('Name the pipeline', 'shop');
  await button('Add a Job step to Bronze').click();
  await button('New job…').click();
  await editor.answer('Name the job', 'ingest');
  await job.surface.getByText('Start with a source').waitFor();
});

test('read the messy file', async () => {
  camera.caption = 'Read a messy file';
  await click(job.surface.getByRole('button', { name: 'Read CSV' }));
  await button('Hide the minimap').click();
  await fill(PATH, 'landing');
  await choose('Only new…: What is new', 'Files');
  await click(job.action('Preview'));
  await button('Skip 2 Lines').first().waitFor(SPARK);
  await camera.picture('title');
  await camera.frame(1200);
  await click(job.panel.getByRole('button', { name: 'Skip 2 Lines' }));
  await button('Leave Out Totals').first().waitFor(SPARK);
  await camera.frame(800);
  await click(job.panel.getByRole('button', { name: 'Leave Out Totals' }));
  await grid('source').waitFor(SPARK);
  await camera.frame(1800);
  camera.caption = undefined;
  await button('Pin Schema').click();
  await eventually(async () => (await job.values('source'))?.schema).toContain('double');
  await fill('Schema', String((await job.values('source'))?.schema).replace('double', 'decimal(8,2)'));
  await saved();
});

test('check its rows', async () => {
  camera.caption = 'See mistakes as you type';
  await click(job.paletteItem('Clean names'));
  await click(job.paletteItem('Check'));
  await button('Add to Rules').click();
  await job.inspector.getByRole('combobox', { name: 'Rules 1: Rule' }).selectOption({ value: '"not_null"' });
  await fill('Add to Rules 1: Columns', 'store');
  await button('Add to Rules').click();
  await job.inspector.getByRole('combobox', { name: 'Rules 2: Rule' }).selectOption({ value: '"expression"' });
  await fill('Rules 2: Condition', 'qtty > 0');
  const fix = job.inspector.getByRole('button', { name: 'Change to qty', disabled: false });
  await fix.waitFor();
  await camera.frame(1600);
  await click(fix);
  await eventually(() => job.text()).toContain('"qty > 0"');
});

test('write the good rows and the bad', async () => {
  camera.caption = 'Route bad rows aside';
  await click(job.paletteItem('Write Delta'));
  await fill('Id', 'orders');
  await fill(PATH, 'bronze.orders');
  await job.fit();
  await job.drawn();
  const spot = await job.pointAt(0.74, 0.8);
  await camera.frame(600, job.output('check.invalid'));
  await editor.drag(job.output('check.invalid'), spot);
  await job.type('write delta');
  await click(job.picker.getByRole('option', { name: 'Write Delta' }));
  await fill('Id', 'rejects');
  await fill(PATH, 'bronze.rejects');
  await button('Tidy the layout').click();
  await job.drawn();
  await saved();
  await camera.frame(900);
});

test('run the job', async () => {
  camera.caption = 'Run it on Spark';
  await job.clickBackground();
  await job.fit();
  await run(job);
  await camera.frame(1800);
  await click(job.node('check').getByRole('img', { name: 'check.invalid: 2 rows' }));
  await grid('check.invalid').waitFor(SPARK);
  await grid('check.invalid').getByText('not_null(store)').waitFor(SPARK);
  await button('Close the inspector').click();
  await job.fit();
  await job.drawn();
  await camera.frame(2400);
  await camera.picture('canvas');
  await expectAsShown(job);
});

test('add Silver and Gold, and a schedule', async () => {
  camera.caption = 'Chain it into a nightly pipeline';
  const [, silver, gold] = JSON.parse(FILES[pipeline.file]!).steps;
  await editor.open(pipeline.file);
  await click(button('Add a SQL step to Silver'));
  await fill('Id', silver.id);
  await fill('Query', silver.query);
  await fill('Target table', silver.table);
  await choose('Load', 'Merge by key');
  await fill('Add to Merge keys', 'order_no');
  await fill('Newest by', 'version');
  await saved();
  await click(button('Add a SQL step to Gold'));
  await fill('Id', gold.id);
  await fill('Query', gold.query);
  await fill('Target table', gold.table);
  await saved();
  await click(button('No schedule'));
  await fill('Schedule: Cron', '0 3 * * *');
  await fill('Schedule: Time zone', 'Europe/Lisbon');
  await saved();
  await camera.frame(1200);
  await expectAsShown(pipeline);
});

test('load the next day', async () => {
  await save('landing/2026-03-14.csv');
  await run(pipeline);
  await camera.frame(1400);
  await pipeline.surface.locator('.step[data-id="sales"]').click();
  await pipeline.openPanel('Tables');
  await click(pipeline.panel.getByRole('button', { name: 'gold.sales' }));
  await grid('gold.sales').getByText('104.70').waitFor(SPARK);
  await camera.frame(3000);
  await camera.picture('pipeline');
});
