import type { Command } from 'commander';
import { suggestionsSummary, type Suggestions } from '../core/suggest/suggest-rules';
import { inspectWith } from './inspect';
import { withJobOptions, type JobOptions } from './job-options';
import { printable } from './terminal';

export function registerSuggest(program: Command): void {
  withJobOptions(program.command('suggest'))
    .description('list the rules that all the rows at a node support, writing nothing')
    .argument('<file>', 'a *.job.json file')
    .argument('<node>', 'the node’s id, or a port such as orders.invalid')
    .action((file: string, node: string, options: JobOptions) =>
      inspectWith(
        file,
        options,
        (runner, request, observer) => runner.suggest({ ...request, node }, observer),
        (found) => (options.json ? JSON.stringify(found.suggestions.map(({ rule }) => rule)) : asWords(found)),
      ),
    );
}

function asWords(found: Suggestions): string {
  const entries = found.suggestions.map(
    ({ claim, evidence, rule }) => `${claim}\n  ${evidence}\n  ${JSON.stringify(rule)}`,
  );
  return printable([...entries, suggestionsSummary(found)].join('\n\n'));
}
