import { UserError } from "../../core/userError";

/** Reading stopped early; the text that came before is good. */
export class LogCutShort extends UserError {}
