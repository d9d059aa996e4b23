// `npm run package`
import { name, version } from "../package.json";
import { packVsix } from "./editor/vsix";
import { mustRun, runScript } from "./project";

runScript(() => {
  mustRun(process.execPath, ["scripts/build.mjs"]);
  console.log(`Install it with: code --install-extension ${packVsix(`${name}-${version}.vsix`)}`);
});
