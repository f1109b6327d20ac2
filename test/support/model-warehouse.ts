/** Stands in for Spark and Delta in a story. What keeps a write from being repeated, it reads from the real script. */
import { EVENT_PREFIX, type RunEvent } from '../../core/run/events';
import { Lease } from '../../runner/clusters/lease';
import { Secrets } from '../../runner/config/secrets';
import { withDefaults } from '../../runner/config/settings';
import type { Execution } from '../../runner/execution/execution';
import { rowsMade, type Engine, type ModelStep, type Tables } from './retry-stories';

interface Commit {
  place: string;
  rows: string[];
  /** A notebook's. */
  tag?: string;
  transaction?: string;
}

export class ModelWarehouse implements Engine {
  readonly warehouse = 'lake';
  private readonly commits: Commit[] = [];

  constructor(readonly prefix = '') {}

  leases(steps: () => ModelStep[], failsHalfway: () => boolean): ReturnType<Engine['leases']> {
    const execute = async (execution: Execution) => {
      const emit = (event: RunEvent): void => execution.onLine(EVENT_PREFIX + JSON.stringify(event));
      emit({ type: 'started', sparkVersion: '4' });
      const step = steps().find(({ label }) => execution.script.text.includes(label)) as ModelStep;
      const message = this.runStep(step, execution, failsHalfway(), emit);
      emit({
        type: 'finished',
        status: message ? 'failed' : 'succeeded',
        seconds: 1,
        error: message ? { message } : null,
      });
      return {};
    };
    return (cluster) =>
      new Lease(cluster, new Secrets(), withDefaults({}), { execute, close: async () => {} }, undefined);
  }

  async read(places: string[]): Promise<Tables> {
    return Object.fromEntries(places.map((place) => [place, this.tables[place] ?? []]));
  }

  private get tables(): Tables {
    return Object.fromEntries(this.commits.map(({ place, rows }) => [place, rows]));
  }

  /** Gives the error with which it fails. */
  private runStep(
    step: ModelStep,
    { script, params }: Execution,
    failsHalfway: boolean,
    emit: (event: RunEvent) => void,
  ) {
    const [tag] = /jobgraph\/\d{8}-[^'"]+/.exec(script.text) ?? [];
    if (script.text.includes('is_retry=True') && !this.undo(tag)) return 'Something else has written to it since.';
    if (step.input && !this.tables[step.input]) return `There is no table ${step.input}.`;
    const rows = rowsMade(step, this.tables, String(params.p));
    const write = (node: string, commit: Omit<Commit, 'rows'>, appends: boolean): void => {
      const { place, transaction } = commit;
      const isRepeat =
        transaction && this.commits.some((old) => old.place === place && old.transaction === transaction);
      if (!isRepeat) this.commits.push({ ...commit, rows: [...(appends ? (this.tables[place] ?? []) : []), ...rows] });
      emit({ type: 'written', node, path: place, mode: '', rows: isRepeat ? 0 : rows.length });
    };
    const mark = step.type === 'notebook' ? { tag } : { transaction: tag };
    write(step.type === 'job' ? 'table' : step.id, { place: step.table, ...mark }, step.appends);
    if (failsHalfway) return 'A fault of the story.';
    if (step.folder && !script.text.includes('written_before')) write('folder', { place: step.folder }, true);
    return undefined;
  }

  private undo(tag: string | undefined): boolean {
    for (const place of Object.keys(this.tables)) {
      const history = this.commits.filter((commit) => commit.place === place);
      const first = history.findIndex((commit) => commit.tag === tag);
      if (first < 0) continue;
      if (history.slice(first).some((commit) => commit.tag !== tag)) return false;
      this.commits.push({ place, tag, rows: history[first - 1]?.rows ?? [] });
    }
    return true;
  }
}
