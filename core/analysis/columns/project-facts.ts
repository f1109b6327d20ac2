/** What the project's index tells lint about one of its files. */
import type { Job } from '../../model/job';
import type { WrittenTables } from './model';

/** A column that other files read from what a node writes, and that it does not give. */
export interface Break {
  node: string;
  /** The name of the table that the node writes. */
  table: string;
  column: string;
  /** In words. */
  readers: string[];
}

export interface JobFacts {
  tablesOf(job: Job): WrittenTables;
  breaks: readonly Break[];
}
