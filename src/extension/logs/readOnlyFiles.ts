import * as vscode from "vscode";

/** Documents that are drawn on demand. The editor restores the tabs of a file system after a reload, and no others. */
export class ReadOnlyFiles implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private readonly registration: vscode.Disposable;
  private readonly began = Date.now();
  private readonly touches = new Map<string, number>();

  constructor(
    scheme: string,
    private readonly textOf: (uri: vscode.Uri) => string | Promise<string>,
  ) {
    const options = { isCaseSensitive: true, isReadonly: true };
    this.registration = vscode.workspace.registerFileSystemProvider(scheme, this, options);
  }

  /** Has the editor ask for a document's text again. */
  touch(uri: vscode.Uri): void {
    this.touches.set(uri.toString(), (this.touches.get(uri.toString()) ?? 0) + 1);
    this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const mtime = this.began + (this.touches.get(uri.toString()) ?? 0);
    return { type: uri.path === "/" ? vscode.FileType.Directory : vscode.FileType.File, ctime: 0, mtime, size: 0 };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    // The byte order mark outranks the user's `files.encoding`, and a zero byte would make the file look binary.
    return Buffer.from(`\ufeff${(await this.textOf(uri)).replaceAll("\0", "␀")}`);
  }

  readDirectory = (): [] => [];
  watch = (): vscode.Disposable => vscode.Disposable.from();
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;

  dispose(): void {
    vscode.Disposable.from(this.registration, this.changed).dispose();
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
