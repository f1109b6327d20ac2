import { fileKey } from '../../core/project/places';
import { ProjectIndex } from '../../core/project/project-index';
import type { ProjectFile } from '../../core/project/units';
import { jobsOfPipeline } from '../../runner/project/index-project';

/** The project's index, settled piece by piece. */
export class WorkspaceIndex {
  readonly project = new ProjectIndex();
  private settling: Generator<string[]> | undefined;
  /** By a pipeline's path, the keys of its jobs. */
  private readonly steps = new Map<string, Set<string>>();

  constructor(private readonly onSettled: () => void) {}

  /** With nothing loaded, the file is gone. Gives the paths of a pipeline's jobs. */
  note(file: string, loaded: ProjectFile | undefined): string[] {
    this.steps.delete(file);
    if (loaded) this.project.set(file, loaded);
    else this.project.delete(file);
    const jobs = loaded ? jobsOfPipeline(file, loaded) : [];
    if (jobs.length > 0) this.steps.set(file, new Set(jobs.map((job) => fileKey(job))));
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
