import path from 'node:path';
import { URI } from 'vscode-uri';
import type { LearnedSchemas } from '../core/columns/model';
import type { SourceCache } from '../core/columns/source-columns';
import { checkJob, type CheckedJob } from '../core/lint/check-job';
import { failureProblem } from '../core/service/canvas-answers';
import { JobService } from '../core/service/job-service';
import type { RunFailure } from './context';
import type { DocumentKind, DocumentSource } from './document-kind';

/** Checks job files, with what runs have taught about them. */
export class JobKind implements DocumentKind {
  readonly suffix = '.job.json';
  learnedSchemas: ((uri: string) => LearnedSchemas | Promise<LearnedSchemas>) | undefined;
  private readonly sourceCaches = new Map<string, SourceCache>();
  /** `blamed` is the text of what failed, as it was when the failure was first shown. */
  private readonly failures = new Map<string, RunFailure & { blamed?: string }>();

  async check(source: DocumentSource): Promise<JobService> {
    const checked = await this.checkJob(source);
    const failure = this.standingFailure(source.uri, checked);
    const problems = failure ? [failureProblem(checked, 'run-failed', failure.message, failure.location)] : [];
    const name = path.posix.basename(URI.parse(source.uri).path, this.suffix);
    return new JobService(checked, source.files, name, [...problems, ...checked.problems]);
  }

  async checkJob({ uri, text, files, folder }: DocumentSource): Promise<CheckedJob> {
    const sourceCache: SourceCache = this.sourceCaches.get(uri) ?? new Map();
    this.sourceCaches.set(uri, sourceCache);
    const learned = URI.parse(uri).scheme === 'file' ? await this.learnedSchemas?.(uri) : undefined;
    return checkJob(text, files, { folder, sourceCache, learned });
  }

  setFailure(uri: string, failure: RunFailure | undefined): void {
    if (failure) this.failures.set(uri, { ...failure });
    else this.failures.delete(uri);
  }

  forget(uri: string): void {
    this.sourceCaches.delete(uri);
  }

  private standingFailure(uri: string, { job }: CheckedJob): RunFailure | undefined {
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
