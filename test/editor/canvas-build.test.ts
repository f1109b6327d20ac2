import { openCanvas } from '../support/canvas';
import { test } from '../support/editor';
import { expectTheRightRows, FILES, PATH } from '../support/whole-job';

test('a job is built by mouse, and runs to the right rows', async ({ editor }) => {
  await editor.write(FILES);
  const canvas = await openCanvas(editor, 'by-mouse.job.json', '');
  const fill = async (label: string | RegExp, text: string): Promise<void> => {
    await canvas.inspector.getByRole('textbox', { name: label }).first().click();
    await canvas.type(text);
    await canvas.inspector.getByRole('heading').first().click();
  };

  await canvas.paletteItem('Read CSV').click();
  await fill(PATH, 'orders.csv');
  await canvas.paletteItem('Join').click();
  // The palette has scrolled, and a drag starts only at what is in sight.
  await canvas.paletteItem('Read CSV').hover();
  await editor.drag(canvas.paletteItem('Read CSV'), await canvas.pointAt(0.2, 0.65));
  await fill(PATH, 'shops.csv');
  await editor.drag(canvas.output('source_2'), canvas.input('join', 'with'));
  await canvas.paletteItem('Filter').hover();
  await editor.drag(canvas.paletteItem('Filter'), await canvas.pointOnLink('source_2', 'join'));
  await fill('Condition', 'staff > 0');
  await canvas.fit();
  await canvas.select('join');
  await fill('Add to On', 'shop');

  await canvas.paletteItem('Not null').click();
  await fill('Add to Columns', 'qty');
  await canvas.paletteItem('Unique').click();
  await fill('Add to Columns', 'id');
  for (const folder of ['all', 'large']) {
    await canvas.paletteItem('Write JSON').click();
    await fill(PATH, folder);
  }
  await canvas.paletteItem('Filter').click();
  await fill('Condition', 'qty > 4');
  await canvas.paletteItem('Quarantine: invalid rows').click();
  await fill(PATH, 'rejects');
  await canvas.openSettings();
  await canvas.inspector.getByRole('combobox', { name: 'When a rule fails' }).selectOption('warn');

  await (await canvas.openPanel('Run')).getByRole('button', { name: 'Run', exact: true }).click();
  await expectTheRightRows(canvas);
});
