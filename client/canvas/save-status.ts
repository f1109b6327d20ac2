import * as vscode from 'vscode';

/** Shows whether all that the user did on the active canvas has reached the disk. */
export class SaveStatus {
  private readonly item: vscode.StatusBarItem;

  constructor(viewType: string) {
    this.item = vscode.window.createStatusBarItem(`${viewType}.saved`, vscode.StatusBarAlignment.Right, 100);
    this.item.name = 'Jobgraph: Saved or Unsaved';
    this.item.command = 'workbench.action.files.save';
  }

  show(saved: boolean): void {
    this.item.text = saved ? '$(check) Saved' : '$(circle-filled) Unsaved';
    this.item.tooltip = saved ? 'Every change is in the file' : 'Save now';
    this.item.show();
  }

  hide(): void {
    this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }
}
