import { entryOf, fieldsOf, titleOf } from '../../catalog/catalog';
import type { Origin } from '../../analysis/columns/model';
import { editsFor } from '../../edit/edits';
import type { JobFiles } from '../../model/files';
import { Graph } from '../../model/graph';
import { JOB_VERSION, type JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import { treeAt, type Span } from '../../syntax/json-document';
import { JOB_DIAGNOSTICS } from '../../diagnostics/job-diagnostics';
import { lintJob, type LintedJob, type LintOptions } from '../../diagnostics/lint-job';
import { FILE_FIELDS } from '../../catalog/file-fields';
import { locate } from '../../syntax/locate';
import { takesVariables } from '../../analysis/placeholder-places';
import { functionOf } from '../../analysis/python-calls';
import { ruleCodes } from '../../analysis/rule-codes';
import { variableOf, Variables } from '../../analysis/variables';
import { withRunParams } from '../../model/run-params';
import type { Lens } from '../features';
import type { Choice, FileLine, FileModel, Snippet, TypedText } from '../file-model';
import { referenceAt, suggestionsAt, tableAt } from '../sql-at';
import { jobChoices } from './choices';
import { describeCollected, describeNode } from './descriptions';
import { nodeSnippets } from './node-snippets';
import { hasPreview } from '../../catalog/ports';
import { linkTo } from '../../model/links';

const BLANK_JOB: Snippet = {
  label: 'job',
  kind: 'snippet',
  detail: 'A source and a destination',
  snippet: `{
\t"version": ${JOB_VERSION},
\t"name": "\${1:job}",
\t"nodes": [
\t\t{ "id": "source", "type": "source", "format": "\${2:csv}", "path": "$3" },
\t\t{ "id": "output", "type": "destination", "input": "source", "format": "\${4:parquet}", "path": "out/\${1:job}" }
\t]
}`,
};

export interface JobModel extends FileModel<JobNode> {
  linted: LintedJob;
}

export const isJobModel = (model: FileModel): model is JobModel => 'linted' in model;

/** `name` is what an empty file's job is called once a fix fills it. */
export async function jobModel(text: string, files: JobFiles, name: string, options?: LintOptions): Promise<JobModel> {
  const linted = await lintJob(text, files, options);
  const { document: json, job, columns } = linted;
  const variables = (): Variables => new Variables(new Graph(job.nodes));
  return {
    linted,
    json,
    files,
    listKey: 'nodes',
    problems: linted.problems,
    diagnostics: JOB_DIAGNOSTICS,
    fileFields: FILE_FIELDS,
    items: job.nodes,
    params: withRunParams(job.params),
    blankFile: BLANK_JOB,
    fieldsOf,
    editsFor: (intents) => editsFor(text, intents, name),
    relint: (other) => jobModel(other, files, name, options),
    itemSnippets: (index) => nodeSnippets(json.job, index),
    choicesAt: (typed, shape) => jobChoices(linted, typed, shape),
    variablesAt: (node, shape) => (takesVariables(shape, node) ? variables().visibleAt(node).map(variableChoice) : []),
    suggestAt: (typed) => suggestionsAt(columns, typed),
    referenceAt: (typed) => referenceAt(columns, typed),
    tableAt: (typed) => tableAt(columns, typed),
    summaryOf: ({ type, values }) => [titleOf(values), entryOf(type)?.summary(values)].filter(Boolean).join(': '),
    describeItem: (node) => describeNode(node, columns),
    describeVariable(variable, user) {
      const collect = user && variableOf(user) === variable ? user : variables().collectorAt(variable, user);
      return collect && describeCollected(collect, columns);
    },
    describeValue: () => undefined,
    originOf: (typed) => originOf(linted, typed),
    fileUsing: () => undefined,
    lenses: () => lensesOf(linted),
  };
}

function variableChoice(collect: JobNode): Choice {
  return {
    label: variableOf(collect),
    detail: `${asText(collect.values.column)}, collected by ${collect.includedBy ?? collect.id}`,
  };
}

/** The field that made a column, a Python function, or the rules that have a code. */
function originOf(
  { document: json, job, columns }: LintedJob,
  typed: TypedText<JobNode>,
): Span[] | FileLine | undefined {
  const called = typed.item && typed.path.join() === 'function' ? functionOf(job, typed.item) : undefined;
  if (called) return { file: asText(typed.item?.values.file), line: called.line };
  const spanOf = ({ node, path, onKey, word }: Origin): Span =>
    node.includedBy
      ? locate(json, ['nodes', node.index, 'path'])
      : locate(json, ['nodes', node.index, ...path], { inKey: onKey, word });
  const reference = referenceAt(columns, typed);
  if (reference?.kind === 'column') return [spanOf(reference.column.origin)];
  if (typed.item?.type !== 'quarantine_invalid' || typed.path[0] !== 'rules') return undefined;
  return ruleCodes(job).flatMap(({ code, node }) => (code === typed.text ? [spanOf({ node, path: ['id'] })] : []));
}

function lensesOf({ document: { tree }, job }: LintedJob): Lens[] {
  if (!tree || job.nodes.length === 0) return [];
  const graph = new Graph(job.nodes);
  const previews = job.nodes.flatMap((node): Lens[] => {
    const offset = node.includedBy ? undefined : treeAt(tree, ['nodes', node.index])?.offset;
    if (offset === undefined || node.id === '' || !hasPreview(node.type)) return [];
    const linkedPorts = new Set(graph.edgesFrom(node).flatMap(({ source }) => source.port ?? []));
    return [undefined, ...linkedPorts].map((port) => ({
      span: { offset, length: 1 },
      title: port ? `Preview ${port}` : 'Preview',
      command: 'jobgraph.previewNode',
      args: [linkTo(node.id, port)],
    }));
  });
  return [
    { span: { offset: tree.offset, length: 1 }, title: '$(play) Run', command: 'jobgraph.runJob', args: [] },
    ...previews,
  ];
}
