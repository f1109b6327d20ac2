import { LSPErrorCodes, ResponseError, type Connection } from 'vscode-languageserver/node';
import { columnLineage } from '../core/project/column-lineage';
import { findColumn } from '../core/project/find-column';
import { projectGraph } from '../core/project/project-graph';
import type { ProjectRequests } from '../core/protocol/project';
import { PlainError } from '../core/run/failure';
import type { Workspace } from './documents/workspace';

/** Answers the requests of core/protocol/project.ts. */
export function serveProjectRequests(connection: Connection, workspace: Workspace): void {
  const { project } = workspace.index;

  function serve<Method extends keyof ProjectRequests>(
    method: Method,
    answer: (params: ProjectRequests[Method]['params']) => ProjectRequests[Method]['result'],
  ): void {
    connection.onRequest(method, async (params: ProjectRequests[Method]['params']) => {
      await workspace.indexed();
      try {
        return answer(params);
      } catch (error) {
        throw error instanceof PlainError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
      }
    });
  }

  serve('jobgraph/projectGraph', () => projectGraph(project));
  serve('jobgraph/columnLineage', (named) => columnLineage(project, findColumn(project, named)));
}
