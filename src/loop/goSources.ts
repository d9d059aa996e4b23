import { join } from "node:path";

/** The instrumenter and the hook, as Go source. The build copies them next to the bundle. */
export const goSources = join(__dirname, "go");
