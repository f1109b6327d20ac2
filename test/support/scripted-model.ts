/** Drives the language model of test/editor/extensions/scripted-model, and gives it a job to work on. */
import { printJob } from '../../core/syntax/print-json';
import { JOINED_JOB } from './canvas';
import type { EditorWindow } from './editor-window';

export const FILE = 'joined.job.json';
export const TEXT = printJob(JOINED_JOB)
  .replace('    { "id": "big"', '    // Single items are samples.\n$&')
  .replace('"path": "out"', '$&, "options": { "password": "hunter2" }');

interface ScriptedReply {
  text?: string;
  error?: string;
  hangs?: boolean;
}

export const proposing = (words: string, change: object): ScriptedReply => ({
  text: `${words}\n\`\`\`json\n${JSON.stringify(change)}\n\`\`\``,
});
export const play = (editor: EditorWindow, ...replies: ScriptedReply[]) =>
  editor.command('scriptedModel.play', ...(replies.length > 0 ? [replies] : []));
export const modelLog = (editor: EditorWindow) =>
  editor.evaluate(({ commands }) => commands.executeCommand<{ requests: string[][] }>('scriptedModel.log'));

/** Calls one of our language-model tools as an agent does, and gives its answer. */
export const invokeTool = (editor: EditorWindow, name: string, input: object): Promise<string> =>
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
