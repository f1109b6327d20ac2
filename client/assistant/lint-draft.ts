import type * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import type { Draft, DraftCheck } from '../../core/protocol/language';

export function checkDraft(client: BaseLanguageClient, uri: vscode.Uri, draft: Draft): Promise<DraftCheck> {
  return client.sendRequest('jobgraph/checkDraft', { uri: uri.toString(), ...draft });
}
