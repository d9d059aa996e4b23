import { type Browser, chromium } from "playwright-core";
import { provideBrowser } from "./provision";

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: provideBrowser(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      // Whatever a page or a link asks for, only this machine answers.
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
}
