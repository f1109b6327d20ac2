import { expect, test } from 'vitest';
import { NO_FILES } from '../../../core/model/files';
import { ProjectIndex } from '../../../core/project/project-index';
import { JobKind } from '../../../server/documents/job-kind';
import { flow, marked } from '../../support/lint';

test('a run’s error stays on its word through other edits, and goes when its node is edited', async () => {
  const uri = 'file:///jobs/a.job.json';
  const jobs = new JobKind(new ProjectIndex());
  const shown = async (text: string): Promise<string[]> => {
    const { problems } = await jobs.lint({ uri, text, files: NO_FILES, folder: undefined });
    return problems.filter(({ code }) => code === 'run-failed').map((problem) => marked(text, problem));
  };
  const text = flow({ transforms: [{ type: 'filter', condition: '1 / qty > 0' }] });
  jobs.setFailure(uri, {
    message: 'Division by zero.',
    location: { node: 's1', path: ['condition'], word: { start: 0, end: 7 } },
  });
  expect(await shown(text)).toEqual(['1 / qty']);
  expect(await shown(text.replace('data/in', 'data/elsewhere'))).toEqual(['1 / qty']);
  expect(await shown(text.replace('1 / qty', 'qty'))).toEqual([]);
  expect(await shown(text)).toEqual([]);
});
