import { basename, join } from "node:path";

/** The Go that ships as source. The build copies it next to the bundle, and tests run from src/loop. */
export const goSources = basename(__dirname) === "loop" ? join(__dirname, "../../go") : join(__dirname, "go");
