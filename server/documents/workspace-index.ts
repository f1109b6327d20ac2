import { fileKey } from '../../core/project/places';
import { ProjectIndex } from '../../core/project/project-index';
import { jobFile, pipelineFile, type ProjectFile } from '../../core/project/units';
import type { FileModel } from '../../core/service/file-model';
import { isJobModel } from '../../core/service/job/job-model';
import { isPipelineModel } from '../../core/service/pipeline/pipeline-model';
import { jobsOfPipeline } from '../../runner/project/index-project';

export function projectFileOf(file: string, model: FileModel): ProjectFile {
  if (isJobModel(model)) return jobFile(file, model.linted);
  return isPipelineModel(model) ? pipelineFile(file, model.pipeline) : { units: [], jobSteps: [] };
}

/** Feeds the project's index with what lint has read anyway, and settles it piece by piece. */
export class WorkspaceIndex {
  readonly project = new ProjectIndex();
  private settling: Generator<string[]> | undefined;
  /** By a pipeline's path, the keys of its jobs. */
  private readonly steps = new Map<string, Set<string>>();

  constructor(private readonly onSettled: () => void) {}

  /** Without a model, the file is gone. Gives the paths of a pipeline's jobs. */
  note(file: string, model: FileModel | undefined): string[] {
    this.steps.delete(file);
    if (model) this.project.set(file, projectFileOf(file, model));
    else this.project.delete(file);
    if (!model || !isPipelineModel(model)) return [];
    const jobs = jobsOfPipeline(file, model.pipeline);
    this.steps.set(file, new Set(jobs.map((job) => fileKey(job))));
    return jobs;
  }

  isStep = (file: string): boolean => [...this.steps.values()].some((jobs) => jobs.has(fileKey(file)));

  /** Does one piece of the work, and gives the files to lint again. Undefined where none is left. */
  advance(): string[] | undefined {
    if (!this.settling && this.project.isSettled) return undefined;
    const settling = this.settling ?? this.project.settle();
    // Should it throw, the next piece starts afresh.
    this.settling = undefined;
    const { done, value } = settling.next();
    if (!done) this.settling = settling;
    else this.onSettled();
    return done ? [] : value;
  }
}
