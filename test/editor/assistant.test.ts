import { expect } from 'vitest';
import { JOINED_WIRING, openCanvas } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { FILE, modelLog, play, proposing, TEXT } from '../support/scripted-model';

test('a proposal is repaired, shown as a diff, accepted and undone', async ({ editor }) => {
  await play(editor);
  const canvas = await openCanvas(editor, FILE, TEXT);
  const { panel, view } = canvas;
  const request = panel.getByRole('textbox', { name: 'Request' });
  const proposal = view.getByRole('region', { name: 'Proposal' });
  await canvas.clickBackground();
  await canvas.press('ControlOrMeta+/');
  await panel.getByRole('heading', { name: 'No language model is available' }).waitFor();

  await play(
    editor,
    proposing('I added `double`, and removed the **distinct**.', {
      nodes: [
        { id: 'double', type: 'with_column', input: 'both', column: 'twice', expression: 'qtty * 2' },
        { id: 'out', input: 'double' },
      ],
      remove: ['once'],
    }),
    proposing('Sorry.', { nodes: [{ id: 'double', expression: 'qty * 2' }] }),
  );
  await panel.getByRole('button', { name: 'Check again' }).click();
  await request.fill('Double the quantity');
  await request.press('Enter');
  await proposal.getByText('Proposal: 1 added, 2 changed, 1 removed').waitFor();
  await proposal.locator('.link-removed').first().waitFor({ state: 'attached' });
  expect
    .soft(await proposal.locator('.react-flow__node[data-id="double"]').textContent())
    .toMatch(/twice = qty \* 2.*Added/);
  await eventually(() => proposal.locator('.link-added').count()).toBe(3);
  expect.soft(await editor.accessibilityViolations()).toEqual([]);
  expect.soft(await canvas.text()).toBe(TEXT);
  const { requests } = await modelLog(editor);
  expect.soft(requests[0]?.at(-1)).toContain('shop int, city string');
  expect.soft(requests[1]?.at(-1)).toContain('Did you mean "qty"');
  expect.soft(JSON.stringify(requests)).not.toContain('hunter2');

  await proposal.getByRole('button', { name: 'Accept' }).click();
  await eventually(() => canvas.wiring()).toEqual([
    'orders',
    'orders>big',
    'shops',
    'big+shops>both',
    'both>double',
    'double>out',
  ]);
  expect.soft(await canvas.text()).toMatch(/Single items are samples[^]*hunter2/);
  await canvas.node('double').waitFor();
  await canvas.press('ControlOrMeta+z');
  await eventually(() => canvas.text()).toBe(TEXT);
  expect(await canvas.wiring()).toEqual(JOINED_WIRING);
});
