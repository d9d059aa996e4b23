import { Secrets } from "../../core/secrets/mask";
import { maskLogs } from "../../loop/store";
import type { CommonFlags } from "./options";

/** The secrets of the tests' environment, and from now on those of each log, which is kept without them. */
export function secretsOfShard({ env = [] }: Pick<CommonFlags, "env">): Secrets {
  const secrets = new Secrets().learn([process.env, Object.fromEntries(env)]);
  maskLogs(secrets);
  return secrets;
}
