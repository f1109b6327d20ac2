import { expect } from 'vitest';
import { CanvasPage } from '../support/canvas';
import { eventually, test } from '../support/editor';
import { clustersFile, SPARK } from '../support/editor-spark';

test('the walkthrough leads to a template, whose preview becomes a test that fails and then passes', async ({
  editor,
}) => {
  const { page } = editor;
  await editor.write({ 'jobgraph.json': clustersFile() });
  const newJob = page.locator('.getting-started-step').getByText('New Job', { exact: true });
  // VS Code reads extensions' walkthroughs only once one is asked for, and shows its own meanwhile.
  await eventually(async () => {
    if (await newJob.isVisible()) return true;
    await editor.command('workbench.action.closeAllEditors');
    await editor.command('workbench.action.openWalkthrough', 'jobgraph.jobgraph#start');
    // A step that is done is folded.
    const firstStep = page.locator('.getting-started-step').getByText('Make a job', { exact: true });
    return firstStep
      .click({ timeout: 3_000 })
      .then(() => newJob.waitFor({ timeout: 3_000 }))
      .then(
        () => true,
        () => false,
      );
  }).toBe(true);
  await newJob.click();
  await editor.pick('Join and aggregate');
  await editor.answer('Name the job', 'sales');
  const canvas = new CanvasPage(editor, 'sales.job.json');
  await canvas.select('totals');
  await canvas.action('Preview').click();
  await canvas.panel.getByRole('button', { name: 'Make a Test' }).click(SPARK);
  await editor.notification('holds real rows').waitFor(SPARK);
  const made = await editor.read('sales.job.test.json');
  expect(JSON.parse(made).tests[0].expect.totals).toContainEqual({
    region: 'North',
    sales: 3,
    revenue: expect.anything(),
  });

  const retype = async (text: string): Promise<void> => {
    await editor.write({ 'sales.job.test.json': text });
    await eventually(() => editor.text('sales.job.test.json')).toBe(text);
  };
  await retype(made.replace('"sales": 3', '"sales": 4'));
  await editor.command('workbench.view.testing.focus');
  const row = (state: string) => page.locator(`.test-explorer .monaco-list-row[aria-label*="${state}"]`).first();
  await page.locator('.test-explorer').getByText('sales.job.test.json').waitFor();
  await editor.palette('Test: Run All Tests');
  await row('Failed').waitFor(SPARK);
  await page.locator('.part.panel .monaco-list-row', { hasText: 'The rows differ' }).first().click();
  await page.locator('.monaco-diff-editor').getByText('North').first().waitFor();

  await retype(made);
  await editor.palette('Test: Run All Tests');
  await row('Passed').waitFor(SPARK);

  await editor.command('workbench.action.openWalkthrough', 'jobgraph.jobgraph#start');
  await page.locator('[data-done-step-id$="#run"].complete').waitFor();
});
