import type { Cluster } from '../../core/clusters/clusters';
import type { LeaseOptions } from '../clusters/cluster-pool';
import type { Lease } from '../clusters/lease';
import type { Observer } from '../system/observer';
import type { PlannedRun, PlannedStep } from './plan-run';

export type LeaseFactory = (cluster: Cluster, use: LeaseOptions['use']) => Lease;

export interface ClusterCosts {
  /** Each step's share of a cluster's lifetime, by the time that it held it. */
  costs: Map<string, number>;
  /** A cluster may still be up. */
  warnings: string[];
}

/** A profile that can be started and stopped is, unless the step says that it is already running. */
function useOf({ step, cluster }: PlannedStep): 'per-run' | 'running' {
  return step.runsOn ?? ((cluster.profile.start ?? cluster.profile.stop) ? 'per-run' : 'running');
}

const keyOf = (planned: PlannedStep): string => `${useOf(planned)} ${planned.cluster.name}`;

/** A cluster's start is in the charge of its first step. A retry replaces that charge only if it repeats the step. */
export function startsPaidBy({ retry, steps }: PlannedRun): Set<string> {
  const charged = (retry?.steps ?? []).flatMap(({ earlier }) => (earlier && earlier.cost !== null ? [earlier] : []));
  const firsts = charged.filter((step) => step === charged.find(({ cluster }) => cluster === step.cluster));
  return new Set(firsts.filter(({ id }) => !steps.some(({ step }) => step.id === id)).map(({ cluster }) => cluster));
}

/** The clusters of one run. Each comes up once, for its first step, and goes down after its last. */
export class StepClusters {
  private readonly held = new Map<string, { lease: Lease; seconds: Map<string, number> }>();

  constructor(
    private readonly leaseFactory: LeaseFactory,
    /** The clusters whose start an earlier attempt of this run has been charged for. */
    private readonly startsPaid: ReadonlySet<string>,
  ) {}

  async use<T>(planned: PlannedStep, work: (lease: Lease) => Promise<T>): Promise<T> {
    const hold = this.held.get(keyOf(planned)) ?? {
      lease: this.leaseFactory(planned.cluster, useOf(planned)),
      seconds: new Map(),
    };
    this.held.set(keyOf(planned), hold);
    const started = performance.now();
    return work(hold.lease).finally(() => hold.seconds.set(planned.step.id, (performance.now() - started) / 1000));
  }

  /** Releases the clusters that none of the remaining steps needs. */
  async releaseAllBut(remaining: PlannedStep[], observer: Observer): Promise<ClusterCosts> {
    const settled: ClusterCosts = { costs: new Map(), warnings: [] };
    for (const [key, { lease, seconds }] of this.held) {
      if (remaining.some((planned) => keyOf(planned) === key)) continue;
      this.held.delete(key);
      const { cost, startCost, error } = await lease.release(observer);
      const total = [...seconds.values()].reduce((sum, each) => sum + each, 0);
      // The first step held the cluster while it started.
      const [first] = seconds.keys();
      for (const [id, each] of seconds) {
        const paid = id === first && this.startsPaid.has(lease.cluster.name) ? startCost : 0;
        if (cost !== null) settled.costs.set(id, Math.max(0, (cost * each) / total - paid));
      }
      if (error) settled.warnings.push(error.message);
    }
    return settled;
  }
}
