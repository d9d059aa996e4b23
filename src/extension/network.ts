import * as vscode from "vscode";

/** This process's environment, with the editor's proxy settings in place of its own where the user has set them. */
export function networkEnvironment(): NodeJS.ProcessEnv {
  // A workspace must not choose who sees a token.
  const settings = vscode.workspace.getConfiguration("http");
  const proxy = settings.inspect<string>("proxy")?.globalValue;
  const exceptions = settings.inspect<string[]>("noProxy")?.globalValue;
  return {
    ...process.env,
    ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
    ...(exceptions?.length && { no_proxy: exceptions.join(",") }),
  };
}
