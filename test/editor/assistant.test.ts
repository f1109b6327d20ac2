import { expect } from 'vitest';
import { printJob } from '../../core/syntax/print-json';
import { JOINED_JOB, JOINED_WIRING, openCanvas } from '../support/canvas';
import { eventually, test, type EditorWindow } from '../support/editor';

const FILE = 'joined.job.json';
const TEXT = printJob(JOINED_JOB)
  .replace('    { "id": "big"', '    // Single items are samples.\n$&')
  .replace('"path": "out"', '$&, "options": { "password": "hunter2" }');

interface ScriptedReply {
  text?: string;
  error?: string;
  hangs?: boolean;
}

const proposing = (words: string, change: object): ScriptedReply => ({
  text: `${words}\n\`\`\`json\n${JSON.stringify(change)}\n\`\`\``,
});
const play = (editor: EditorWindow, ...replies: ScriptedReply[]) =>
  editor.command('scriptedModel.play', ...(replies.length > 0 ? [replies] : []));
const modelLog = (editor: EditorWindow) =>
  editor.evaluate(({ commands }) => commands.executeCommand<{ requests: string[][] }>('scriptedModel.log'));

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

test('a malformed reply, a failure, a stop and a discard change nothing', async ({ editor }) => {
  const cutOff = { text: '```json\n{ "nodes": [{ "id": ' };
  const limit = proposing('Muted.', { nodes: [{ id: 'big', muted: true }] });
  await play(
    editor,
    cutOff,
    cutOff,
    cutOff,
    { error: 'Quota exceeded.' },
    { text: 'This job <b>joins</b>', hangs: true },
    limit,
    { text: 'The password is yours to move.' },
  );
  const canvas = await openCanvas(editor, FILE, TEXT);
  const panel = await canvas.openPanel('Assistant');
  await panel.getByRole('option', { name: 'Scripted model' }).waitFor({ state: 'attached' });
  await panel.getByRole('textbox', { name: 'Request' }).fill('Change it');
  await panel.getByRole('button', { name: 'Send' }).click();
  await panel.getByText('The model gave no usable change.').waitFor();
  await panel.getByRole('button', { name: 'Ask again' }).click();
  await panel.getByText('Quota exceeded.').waitFor();

  await panel.getByRole('button', { name: 'Explain this job' }).click();
  await panel.getByText('This job <b>').waitFor();
  await panel.getByRole('button', { name: 'Stop' }).click();
  await panel.getByText('Stopped. Nothing was changed.').waitFor();

  await panel.getByRole('button', { name: 'Fix its problems' }).click();
  await canvas.view.getByRole('button', { name: 'Discard' }).click();
  await panel.getByText('Discarded.').waitFor();
  expect(await canvas.text()).toBe(TEXT);
  await play(editor);
});

test('a coding agent can read the catalog, lint a job and ask for its columns', async ({ editor }) => {
  await editor.write({ [FILE]: TEXT });
  const invoke = (name: string, input: object): Promise<string> =>
    editor.evaluate(
      async ({ lm }, call) => {
        const { content } = await lm.invokeTool(`jobgraph_${call.name}`, {
          input: call.input,
          toolInvocationToken: undefined,
        });
        return content.map((part) => (part as { value: string }).value).join('');
      },
      { name, input },
    );
  expect.soft(await invoke('describe_catalog', { formats: ['kafka'] })).toContain('bootstrap_servers');
  expect
    .soft(await invoke('columns_at_node', { path: FILE, node: 'both' }))
    .toContain('shop int, id int, qty int, city string');
  expect
    .soft(await invoke('lint_job', { path: 'new.job.json', text: TEXT.replace('qty > 1', 'qtty > 1') }))
    .toMatch(/1 error[^]*unknown-column \(line 7, node big/);
  await expect(invoke('lint_job', { path: '../outside.job.json', text: '{}' })).rejects.toThrow('inside the workspace');
}, 30_000);
