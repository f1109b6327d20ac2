import type * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import type { Draft, DraftLint } from '../../core/protocol/language';

export function lintDraft(client: BaseLanguageClient, uri: vscode.Uri, draft: Draft): Promise<DraftLint> {
  return client.sendRequest('jobgraph/lintDraft', { uri: uri.toString(), ...draft });
}
