import { Option, type Command } from 'commander';
import { loadedAtText, markText, type StateEdit, type StepMark } from '../core/run/load-state';
import { readParamsFile, withJobOptions, type JobOptions } from './job-options';
import { describeFailure } from './print-run';
import { showProgress, textTable } from './terminal';
import { EXIT_CANCELLED, withRunner } from './with-runner';

type StateOptions = JobOptions & StateEdit & { step?: string };

export function registerState(program: Command): void {
  withJobOptions(program.command('state'))
    .description('show, set or clear what incremental sources have loaded')
    .argument('<file>', 'a *.job.json or *.pipeline.json file')
    .addOption(
      new Option(
        '--set <value>',
        'what counts as loaded: all up to a mark, a version or Kafka’s offsets; "now" for all; "start" for nothing',
      ).conflicts(['clear', 'resolve']),
    )
    .addOption(new Option('--clear', 'forget what has been loaded').conflicts('resolve'))
    .addOption(new Option('--resolve <outcome>', 'whether a batch in doubt arrived').choices(['written', 'unwritten']))
    .option('--source <id>', 'only this source')
    .option('--step <id>', 'only this step of a pipeline')
    .action(state);
}

async function state(file: string, options: StateOptions): Promise<void> {
  const { cluster, force, step, set, clear, resolve, source, param: paramTexts } = options;
  const params = await readParamsFile(options.params);
  const request = { file, cluster, force, params, paramTexts, step, edit: { set, clear, resolve, source } };
  await withRunner({ local: { connectors: [] } }, async (runner, signal) => {
    const outcome = await runner.state(request, {
      signal,
      onUpdate: (update) => showProgress(update, options.verbose),
    });
    if (outcome.status === 'succeeded') return console.log((options.json ? marksAsJson : marksAsWords)(outcome.marks));
    if (outcome.status === 'failed') console.error(describeFailure(file, outcome.error));
    process.exitCode = outcome.status === 'failed' ? 1 : EXIT_CANCELLED;
  });
}

function marksAsJson(marks: StepMark[]): string {
  return JSON.stringify(
    marks.map(({ type, step, node, text, ...rest }) => ({ step, source: node, mark: text, ...rest })),
  );
}

function marksAsWords(marks: StepMark[]): string {
  const hasSteps = marks.some(({ step }) => step !== undefined);
  const rows = [
    ['step', 'source', 'destination', 'by', 'loaded', 'at', 'state'],
    ...marks.map((mark) => [
      mark.step ?? '',
      mark.node,
      mark.destination,
      mark.by,
      markText(mark),
      loadedAtText(mark),
      mark.path,
    ]),
  ];
  const advice =
    'Look whether the batch in doubt is in its destination, and add --resolve written or --resolve unwritten.';
  const table = textTable(
    rows.map((row) => row.slice(hasSteps ? 0 : 1)),
    Infinity,
  );
  return marks.some(({ isDoubtful }) => isDoubtful) ? `${table}\n\n${advice}` : table;
}
