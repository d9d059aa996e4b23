import { UserError } from "../../core/userError";
import { readAddress } from "./address";
import { githubLogs } from "./github/links";
import { gitlabLogs } from "./gitlab";
import { jenkinsLogs } from "./jenkins";
import type { RemoteLogs, Session } from "./model";
import { plainLog } from "./plain";
import { prowLogs } from "./prow";

/** Each answers undefined for an address that is not its own, before it asks anything of any server. */
const SERVICES = [githubLogs, gitlabLogs, prowLogs, jenkinsLogs];

/** The logs that an address stands for. None is downloaded until its bytes are read. */
export async function remoteLogs(address: string, session: Session): Promise<RemoteLogs> {
  const { url, credential } = readAddress(address);
  for (const service of SERVICES) {
    const logs = service(url, session, credential);
    if (logs) return logs;
  }
  if (url.protocol === "gs:") throw new UserError(`${url} names a bucket, and no job or file in it.`);
  return { logs: [plainLog(url, session, credential)], notes: [] };
}
