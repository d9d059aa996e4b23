import type { DiffQueries, DiffQuery } from "../../core/diff/view/model";
import { openChannel } from "../common/channel";
import type { PageRequest, SavedPage } from "./messages";

export const {
  ask,
  save,
  saved: savedPage,
} = openChannel<PageRequest, SavedPage>({ version: 1, panel: "", swapped: false, raw: false, scrollTop: 0 });

export function query<Name extends keyof DiffQueries>(
  name: Name,
  ...args: Parameters<DiffQueries[Name]>
): Promise<ReturnType<DiffQueries[Name]>> {
  return ask({ type: "query", query: { name, args } as DiffQuery });
}
