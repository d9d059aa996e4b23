import { UserError } from "../../core/userError";
import { type Credential, get } from "../http/get";
import { isZip } from "../many/names";
import { decoded } from "./address";
import { logBody } from "./logBody";
import type { RemoteLog, Session } from "./model";

const SIGN_IN = "If the link was signed, get a new one. Else download the log in a browser, and open the file.";

/** Whatever an address serves. */
export function plainLog(url: URL, session: Session, credential?: Credential, signIn: string = SIGN_IN): RemoteLog {
  return {
    name: decoded(url.pathname.split("/").findLast(Boolean) ?? url.host),
    url: url.href,
    zipped: isZip(url.pathname),
    async *bytes(): AsyncGenerator<Uint8Array> {
      yield* logBody(await get(url, session, credential), {
        signIn,
        notFound: () => new UserError(`${url.host} has nothing there (404).`, { hint: "Check the address." }),
      });
    },
  };
}
