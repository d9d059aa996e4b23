// What Sync Issues offers where no git remote is on GitHub and no setting says where the issues are.
import * as vscode from "vscode";
import { UserError } from "../../core/userError";
import { fullName, GITHUB_COM, parseRepository, type Repository, repositoryUrl } from "../../io/github/repository";
import { foldersOnDisk, SECTION } from "./settings";

const CHOICES = [
  {
    label: "$(github) A GitHub repository…",
    detail: "owner/name, or a URL for GitHub Enterprise",
    choose: askRepository,
  },
  {
    label: "$(folder) A folder of issues…",
    detail: "One Markdown or text file for each, its title on the first line",
    choose: () => askPath(true),
  },
  { label: "$(json) An export…", detail: "The JSON that gh issue list prints", choose: () => askPath(false) },
];

/** Whether the user named a tracker. */
export async function askForTracker(): Promise<boolean> {
  const title = "No git remote is on GitHub. Where are this project's issues?";
  return (await vscode.window.showQuickPick(CHOICES, { title }))?.choose() ?? false;
}

async function askRepository(): Promise<boolean> {
  if (!vscode.workspace.isTrusted) {
    throw new UserError("Restricted Mode ignores a workspace's setting of repositories.", {
      hint: "Trust this workspace first.",
    });
  }
  const typed = await vscode.window.showInputBox({
    prompt: "The GitHub repository that tracks this project's flakes",
    placeHolder: "owner/name",
    validateInput: (text) => (parseRepository(text) ? undefined : "Write owner/name, or the repository's URL."),
  });
  const repository = typed && parseRepository(typed);
  // Not as typed: a URL may hold a token.
  if (repository) await save("repositories", [settingOf(repository)]);
  return Boolean(repository);
}

function settingOf(repository: Repository): string {
  return repository.host === GITHUB_COM ? fullName(repository) : repositoryUrl(repository);
}

async function askPath(isFolder: boolean): Promise<boolean> {
  const options = isFolder ? { canSelectFolders: true, canSelectFiles: false } : { filters: { JSON: ["json"] } };
  const [picked] = (await vscode.window.showOpenDialog({ ...options, openLabel: "Use These Issues" })) ?? [];
  const isInside = picked && vscode.workspace.getWorkspaceFolder(picked) === foldersOnDisk()[0];
  if (picked) await save("path", isInside ? vscode.workspace.asRelativePath(picked, false) : picked.fsPath);
  return picked !== undefined;
}

async function save(name: string, value: unknown): Promise<void> {
  const [folder] = foldersOnDisk();
  const { Global, WorkspaceFolder } = vscode.ConfigurationTarget;
  await vscode.workspace.getConfiguration(SECTION, folder?.uri).update(name, value, folder ? WorkspaceFolder : Global);
}
