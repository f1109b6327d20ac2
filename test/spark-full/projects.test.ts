/** Real Spark is the judge of what lint says about a whole project, and of what a rename leaves. */
import { expect, test } from 'vitest';
import { pipelineProject, tableLines } from '../support/pipelines';
import { chain, pipelineOf, Project } from '../support/projects';
import { RandomProject } from '../support/random-projects';
import { python, writeFiles } from '../support/spark';

const SEEDS = (process.env.SPARK_PROJECT_SEEDS ?? '8').split(',').map(Number);
const STAGES = 3;

/** Runs it on tables of its own, after `edit`. Gives lint's errors, and each table's rows if the run succeeds. */
async function run(random: RandomProject, prefix: string, edit?: (project: Project) => Promise<unknown>) {
  const onDisk = await pipelineProject('classic');
  random.prefix = prefix;
  const project = await Project.of(random.files(onDisk.warehouse));
  await edit?.(project);
  writeFiles(onDisk.folder, project.files);
  const errors = (await project.problems()).filter((problem) => problem.includes(' error '));
  const { status, steps } = await onDisk.run();
  const failure = steps.find(({ error }) => error)?.error?.message;
  const places = random.tables.map(({ format, path }) => [
    format,
    path.includes('/') ? `${onDisk.folder}/${path}` : `${onDisk.warehouse}/${path.replace('.', '/')}`,
  ]);
  const code = `
    frames = [spark.read.format(format).option("header", True).load(path) for format, path in args]
    result = [sorted(sorted(map(int, row)) for row in frame.collect()) for frame in frames]
  `;
  return {
    errors,
    failure,
    rows: status === 'succeeded' ? await python<number[][][]>(code, { args: places }) : undefined,
  };
}

test.each(SEEDS)(
  'project %i runs with a column renamed, and fails where lint says that one is missing',
  async (seed) => {
    const random = new RandomProject(seed, STAGES);
    const whole = await run(random, `whole${seed}_`);
    expect(whole).toMatchObject({ errors: [], failure: undefined });
    expect(whole.rows?.at(-1)).toHaveLength(3);

    const [breaking] = random.removals().filter((other) => !other.runs);
    const broken = await run(breaking!, `broken${seed}_`);
    expect(broken.failure, breaking!.removed).toContain(breaking!.removed?.split(' ')[0]);
    expect(broken.errors.join()).toContain('unknown-column');

    const column = new RegExp(`\\b${breaking!.removed?.split(' ')[0]}\\b.{0,12}`, 'i');
    const renamed = await run(random, `renamed${seed}_`, (project) => {
      const [name, passage] = project.find(column).at(-1)!;
      return project.rename(name, `▮${passage}`, 'net_sum');
    });
    expect(renamed).toEqual(whole);
  },
);

test('after a rename, a table that keeps its rows refuses new ones until a full refresh', async () => {
  const onDisk = await pipelineProject('classic');
  const source = { format: 'csv', path: 'landing', incremental: { by: 'file' } };
  const project = await Project.of({
    'landing/1.csv': 'id,amount\n1,10\n',
    'bronze.job.json': chain(source, [], { path: 'bronze.stored', mode: 'append' }),
    'test.pipeline.json': {
      ...pipelineOf('bronze.job.json', ['gold.stored', 'SELECT sum(amount) AS total FROM bronze.stored']),
      warehouse: onDisk.warehouse,
    },
  });
  writeFiles(onDisk.folder, project.files);
  expect((await onDisk.run()).status).toBe('succeeded');

  expect(await project.rename('test.pipeline.json', 'sum(▮amount', 'paid')).toEqual([
    expect.stringContaining('full refresh'),
  ]);
  const { 'landing/1.csv': loaded, ...renamed } = project.files;
  writeFiles(onDisk.folder, { ...renamed, 'landing/2.csv': 'id,amount\n2,5\n' });
  expect((await onDisk.run()).steps[0]?.error?.message).toContain('paid');
  expect((await onDisk.run({ fullRefresh: true })).error).toBeNull();
  expect(await tableLines('classic', 'gold.stored')).toEqual([['15']]);
});
