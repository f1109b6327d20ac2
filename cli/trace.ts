import type { Command } from 'commander';
import { countText, traceSummary, type TraceStep } from '../core/trace/trace';
import { inspectWith } from './inspect';
import { withJobOptions, type JobOptions } from './job-options';
import { printable } from './terminal';

interface TraceOptions extends JobOptions {
  where: string;
  from?: string;
}

export function registerTrace(program: Command): void {
  withJobOptions(program.command('trace'))
    .description('follow some rows through a job, and say where they are dropped or multiplied, writing nothing')
    .argument('<file>', 'a *.job.json file')
    .requiredOption('--where <condition>', 'picks the rows, in each source that has its columns')
    .option('--from <node>', 'pick them among the rows of this node instead')
    .action((file: string, { where, from, ...options }: TraceOptions) =>
      inspectWith(
        file,
        options,
        (runner, request, observer) => runner.trace({ ...request, where, from }, observer),
        ({ steps }) => (options.json ? JSON.stringify(steps) : traceAsWords(steps)),
      ),
    );
}

function traceAsWords(steps: TraceStep[]): string {
  const width = Math.max(...steps.map(({ node }) => node.length));
  const lines = steps.flatMap((step) => {
    const ports = Object.entries(step.ports ?? {}).flatMap(([port, rows]) =>
      rows === 0 ? [] : `  ${port}: ${countText({ ...step, rows })}`,
    );
    const reasons = step.reasons.flatMap(({ message, examples }) => [
      `    ${message}`,
      ...examples.map((example) => `      ${example.replace(/\s/g, ' ')}`),
    ]);
    return [`${step.node.padEnd(width)}  ${countText(step)}${ports.join('')}`, ...reasons];
  });
  return printable([...lines, '', traceSummary(steps)].join('\n'));
}
