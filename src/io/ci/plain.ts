import { UserError } from "../../core/userError";
import { isZip } from "../many/names";
import { decoded } from "./address";
import { type Credential, get } from "./http";
import { logBody } from "./logBody";
import type { RemoteLog, Session } from "./model";

/** Whatever an address serves. */
export function plainLog(url: URL, session: Session, credential?: Credential): RemoteLog {
  return {
    name: decoded(url.pathname.split("/").findLast(Boolean) ?? url.host),
    url: url.href,
    zipped: isZip(url.pathname),
    async *bytes(): AsyncGenerator<Uint8Array> {
      yield* logBody(await get(url, session, credential), {
        signIn: "If the link was signed, get a new one. Else download the log in a browser, and open the file.",
        notFound: () => new UserError(`${url.host} has nothing there (404).`, { hint: "Check the address." }),
      });
    },
  };
}
