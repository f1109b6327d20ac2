import path from 'node:path';
import { URI } from 'vscode-uri';
import type { LearnedSchemas } from '../../core/analysis/columns/model';
import { JOB_SUFFIX } from '../../core/model/job';
import type { LintedJob } from '../../core/diagnostics/lint-job';
import type { ProjectIndex } from '../../core/project/project-index';
import { DocumentService } from '../../core/service/document-service';
import { failureProblem } from '../../core/service/job/canvas-answers';
import { jobModel, type JobModel } from '../../core/service/job/job-model';
import { readLearnedSchemas } from '../../runner/history/learned-schemas';
import type { ShownFailure } from './context';
import type { DocumentKind, DocumentSource } from './document-kind';
import { followProject, ignorableProblems } from './project-lint';
import { pathOf } from './workspace';

export async function learnedSchemasOf(uri: string): Promise<LearnedSchemas | undefined> {
  const { scheme, fsPath } = URI.parse(uri);
  return scheme === 'file' ? readLearnedSchemas(fsPath) : undefined;
}

/** Lints job files, with what runs have taught about them. */
export class JobKind implements DocumentKind {
  readonly suffix = JOB_SUFFIX;
  readonly languageId = 'jobgraph';
  /** `blamed` is the text of what failed, as it was when the failure was first shown. */
  private readonly failures = new Map<string, ShownFailure & { blamed?: string }>();

  constructor(private readonly index: ProjectIndex) {}

  async lint(source: DocumentSource): Promise<DocumentService> {
    const ignored = await followProject(source);
    const model = await this.modelOf(source, ignored);
    const failure = this.standingFailure(source.uri, model.linted);
    const problems = failure ? [failureProblem(model.linted, 'run-failed', failure.message, failure.location)] : [];
    return new DocumentService(model, [...problems, ...ignorableProblems(model, ignored !== undefined)]);
  }

  async modelOf(
    { uri, text, files, folder, sourceCache }: DocumentSource,
    ignored?: readonly string[],
  ): Promise<JobModel> {
    const name = path.posix.basename(URI.parse(uri).path, this.suffix);
    const file = pathOf(uri);
    const project = file === undefined ? undefined : this.index.factsOfJob(file);
    return jobModel(text, files, name, { folder, sourceCache, ignored, project, learned: await learnedSchemasOf(uri) });
  }

  setFailure(uri: string, failure: ShownFailure | undefined): void {
    if (failure) this.failures.set(uri, { ...failure });
    else this.failures.delete(uri);
  }

  private standingFailure(uri: string, { job }: LintedJob): ShownFailure | undefined {
    const failure = this.failures.get(uri);
    if (!failure) return undefined;
    const node = job.nodes.find(({ id }) => id === failure.location?.node);
    const blamed = JSON.stringify(
      node ? node.values : [job.params, job.configs, job.nodes.map(({ values }) => values)],
    );
    if ((failure.blamed ??= blamed) !== blamed) this.failures.delete(uri);
    return this.failures.get(uri);
  }
}
