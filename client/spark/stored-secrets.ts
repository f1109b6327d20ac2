import type * as vscode from 'vscode';
import { projectOf } from '../workbench/active-files';

/**
 * Values for `${env:NAME}`, in VS Code's secret storage. Each belongs to one workspace folder, so that another project
 * that uses the same name cannot send it to its own cluster.
 */
export class StoredSecrets {
  constructor(private readonly storage: vscode.SecretStorage) {}

  async of(folder: vscode.Uri): Promise<Record<string, string>> {
    return JSON.parse((await this.storage.get(keyOf(folder))) ?? '{}') as Record<string, string>;
  }

  /** Without a value, forgets the name. */
  async set(folder: vscode.Uri, name: string, value: string | undefined): Promise<void> {
    await this.storage.store(keyOf(folder), JSON.stringify({ ...(await this.of(folder)), [name]: value }));
  }
}

const keyOf = (folder: vscode.Uri): string => `secrets ${projectOf(folder).toString()}`;
