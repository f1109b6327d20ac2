import type { InitializeParams } from 'vscode-languageserver/node';
import { asObject } from '../core/syntax/json';
import type { LanguageOptions } from '../core/protocol/language';

/** What the editor at the other end can do. */
export interface ClientSupport extends Required<LanguageOptions> {
  snippets: boolean;
  definitionLinks: boolean;
  showsDocuments: boolean;
  changeAnnotations: boolean;
}

export function clientSupportOf({ capabilities, initializationOptions }: Partial<InitializeParams>): ClientSupport {
  return {
    ownClient: asObject(initializationOptions).ownClient === true,
    snippets: capabilities?.textDocument?.completion?.completionItem?.snippetSupport === true,
    definitionLinks: capabilities?.textDocument?.definition?.linkSupport === true,
    changeAnnotations: capabilities?.workspace?.workspaceEdit?.changeAnnotationSupport !== undefined,
    showsDocuments: capabilities?.window?.showDocument?.support === true,
  };
}
