/** Plays many merges and histories in one script, with a kill before any of their commits. */
import type { EventOf } from '../../core/run/result';
import type { JsonObject } from '../../core/syntax/json';
import { python, scratchFolder, type Engine } from './spark';

export interface Load {
  /** The target's arguments, with its `format` and `path`. */
  to: JsonObject;
  schema: string;
  rows: JsonObject[];
  /** As in a full refresh. */
  rebuilds?: boolean;
  /** It dies just before its Nth commit to the table or its change log, counted from 1. */
  killedAt?: number;
}

export interface Outcome {
  written?: EventOf<'written'>;
  error?: string;
  warnings: string[];
  /** The table afterwards, with times as text. */
  rows: JsonObject[];
}

const PLAYER = `
  from contextlib import ExitStack
  from unittest.mock import patch
  import jobgraph_runtime as jg
  from jobgraph_runtime.engine.execution import execute
  from jobgraph_runtime.writers.keyed.change_log import ChangeLog

  class Killed(BaseException):
      pass

  TARGETS = {"delta": jg.DeltaTarget, "iceberg": jg.IcebergTarget}
  COMMITS = [(owner, name) for owner in TARGETS.values() for name in ("merge", "_commit_rows")]

  def dying(original, commits, at):
      def commit(*arguments):
          commits.append(original)
          if len(commits) == at:
              raise Killed("killed")
          return original(*arguments)
      return commit

  def play(load):
      events, commits, outcome = [], [], {}
      run = new_run(args["folder"], events.append)
      run.settings.set("spark.sql.codegen.wholeStage", "false")  # Compiling takes longer than these few rows.
      target = TARGETS[load["to"]["format"]]("out", **load["to"])
      target.is_rebuilt = load.get("rebuilds", False)
      given = F.from_json(F.lit(json.dumps(load["rows"])), f"ARRAY<STRUCT<{load['schema']}>>")
      run.write(spark.range(1, numPartitions=1).select(F.inline(given)), target)
      with ExitStack() as stack:
          for owner, name in [*COMMITS, (ChangeLog, "_set_property")]:
              stack.enter_context(patch.object(owner, name, dying(getattr(owner, name), commits, load.get("killedAt"))))
          try:
              execute(run)
          except (Killed, jg.engine.errors.JobError) as error:
              outcome["error"] = str(error)
      table = target.reopen(run)
      texts = [] if table is None else table.select(F.to_json(F.struct("*"), {"ignoreNullFields": "false"})).collect()
      run.cleanup.run_all()
      outcome |= {"written": event for event in events if event["type"] == "written"}
      warnings = [event["message"] for event in events if event["type"] == "warning"]
      return {**outcome, "warnings": warnings, "rows": [json.loads(text) for (text,) in texts]}

  result = [play(load) for load in args["loads"]]
`;

export const playLoads = (loads: Load[], on: Engine): Promise<Outcome[]> =>
  python(PLAYER, { on, args: { folder: scratchFolder(), loads } });
