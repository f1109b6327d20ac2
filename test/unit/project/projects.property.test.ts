import { expect, test } from 'vitest';
import { projectGraph } from '../../../core/project/project-graph';
import { Project } from '../../support/projects';
import { RandomProject } from '../../support/random-projects';

const SEEDS = Array.from({ length: Number(process.env.PROJECT_SEEDS ?? 12) }, (_, seed) => seed);

const errorsIn = (problems: string[]): string[] => problems.filter((problem) => problem.includes(' error '));

test('lint gives an error where a column that is read was removed upstream, and nowhere else', async () => {
  const outcomes = new Set<boolean>();
  for (const seed of SEEDS) {
    const random = new RandomProject(seed);
    const project = await Project.of(random.files());
    expect(await project.problems(), `seed ${seed}`).toEqual([]);
    // One index takes every edit in turn, as the editor's does.
    for (const changed of random.removals()) {
      const problems = await (await project.change(changed.files())).problems();
      const which = `seed ${seed}, without ${changed.removed}: ${problems.join(', ')}`;
      outcomes.add(changed.runs);
      if (changed.runs) {
        expect(errorsIn(problems), which).toEqual([]);
      } else {
        expect((changed.isSure ? errorsIn(problems) : problems).join(), which).toContain('unknown-column');
        expect(problems.join(), which).toContain('breaks-reader');
      }
    }
    await project.change(random.files());
    expect(projectGraph(project.index), `seed ${seed}`).toEqual(projectGraph((await Project.of(random.files())).index));
  }
  expect(outcomes).toEqual(new Set([true, false]));
});

test('a renamed project lints clean, and the old name is gone from where the rename started', async () => {
  let renames = 0;
  for (const seed of SEEDS) {
    const project = await Project.of(new RandomProject(seed).files());
    for (const name of project.documents.toReversed()) {
      const [passage] =
        /\b(alpha|beta|gamma|made\d+)\b.{0,12}/.exec(project.text(name).replace(/"schema".*/, '')) ?? [];
      if (!passage) continue;
      const to = `new${++renames}`;
      await project.rename(name, `▮${passage}`, to);
      expect(project.text(name), `seed ${seed}`).toContain(to);
      expect(await project.problems(), `seed ${seed}, ${name}, ${passage}`).toEqual([]);
    }
  }
  expect(renames).toBeGreaterThan(SEEDS.length);
});
