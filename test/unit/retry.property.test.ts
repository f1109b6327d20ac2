import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ModelWarehouse } from '../support/model-warehouse';
import { story, tell, type Ending, type Story } from '../support/retry-stories';

/** The variable asks for a longer search. */
const STORIES = Number(process.env.RETRY_STORIES ?? 100);

async function endingsOf(stories: fc.Arbitrary<Story>, numRuns: number): Promise<Ending[]> {
  const endings: Ending[] = [];
  const endsRight = async (each: Story): Promise<void> => {
    const ending = await tell(each, new ModelWarehouse());
    if (ending.kind === 'finished') expect(ending.actual).toEqual(ending.expected);
    if (ending.kind === 'refused') expect(ending.message).toMatch(/cannot take that write back|may have appended/);
    if (ending.kind === 'failed') expect(ending.message).toMatch(/Something else has written/);
    endings.push(ending);
  };
  await fc.assert(fc.asyncProperty(stories, endsRight), { seed: 14, numRuns, endOnFailure: true });
  return endings;
}

const count = (endings: Ending[], kind: Ending['kind']): number => endings.filter((each) => each.kind === kind).length;

test(
  'failures, edits and retries end with the tables of one clean run, or a refusal',
  { timeout: 600_000 },
  async () => {
    const endings = await endingsOf(story, STORIES);
    expect(count(endings, 'finished')).toBeGreaterThan(STORIES / 2);
    expect(count(endings, 'refused')).toBeGreaterThan(STORIES / 20);
  },
);

test('a pipeline that only replaces tables is never refused', { timeout: 600_000 }, async () => {
  const replacing = <Shape>(shape: Shape): Shape => ({ ...shape, appends: false, exports: false });
  const stories = story.map((each) => ({
    ...each,
    steps: each.steps.map(replacing),
    rounds: each.rounds.map((round) => ({
      ...round,
      edits: round.edits
        .filter(({ kind }) => kind !== 'load')
        .map((edit) => ({ ...edit, shape: replacing(edit.shape) })),
    })),
  }));
  expect(count(await endingsOf(stories, STORIES / 4), 'refused')).toBe(0);
});
