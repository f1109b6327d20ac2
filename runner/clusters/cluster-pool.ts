import type { Cluster } from '../../core/clusters/clusters';
import type { SessionInfo } from '../../core/run/sessions';
import { Secrets } from '../config/secrets';
import { Session } from '../sessions/session';
import type { LocalStart } from '../sessions/session-plan';
import type { Settings } from '../config/settings';
import { Lease, type Executor } from './lease';
import { EphemeralCluster } from './ephemeral-cluster';
import { submit } from '../submit/submit';

export interface LeaseOptions {
  /** The editor's stored secrets, by the NAME of `${env:NAME}`. */
  secrets?: Record<string, string>;
  /**
   * `usual`: the profile's `start` and `stop` bracket the lease; one without them lends its warm session.
   * `per-run`: the same, but with a session of its own, which for `local` is a fresh Spark.
   * `running`: the cluster is already up, so no command is run and nothing is charged.
   */
  use?: 'usual' | 'per-run' | 'running';
}

/** Keeps the warm sessions, and lends clusters. */
export class ClusterPool {
  private readonly warm = new Map<string, Session>();
  private readonly temporary = new Set<Session>();

  constructor(
    private readonly local: LocalStart,
    private readonly onChange: () => void,
  ) {}

  lease(cluster: Cluster, settings: Settings, { secrets: stored, use = 'usual' }: LeaseOptions): Lease {
    const { profile } = cluster;
    const owned = use === 'per-run' || (use === 'usual' && (profile.start ?? profile.stop) !== undefined);
    const executor: Executor =
      profile.type === 'submit'
        ? { execute: (execution) => submit(profile, execution), close: async () => undefined }
        : this.session(cluster, owned);
    const secrets = new Secrets(stored);
    return new Lease(
      cluster,
      secrets,
      settings,
      executor,
      owned ? new EphemeralCluster(cluster, secrets, settings) : undefined,
    );
  }

  sessions(): SessionInfo[] {
    return [...this.warm.values(), ...this.temporary].flatMap((session) => session.info ?? []);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.warm.values(), ...this.temporary].map((session) => session.stop()));
  }

  private session({ name, profile }: Cluster, owned: boolean): Executor {
    // Projects share a session by name. It restarts where their profiles differ.
    const key = JSON.stringify([name, profile.type === 'connect' && profile.url]);
    const session = (owned ? undefined : this.warm.get(key)) ?? new Session(name, this.local, this.onChange);
    if (owned) this.temporary.add(session);
    else this.warm.set(key, session);
    return {
      execute: (execution) => session.execute(execution),
      close: async () => {
        if (!owned) return;
        await session.stop();
        this.temporary.delete(session);
      },
    };
  }
}
