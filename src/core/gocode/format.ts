// What a `t.Errorf` call says of its values: which is got and which is want, and their type.
import { roleOf } from "../diff/legend";
import type { MessageFormat } from "../model";
import { VERB, verbsOf } from "../values/printf";
import { type Call, callOf } from "./goFile";
import type { GoPackages } from "./helpers";
import { type GoNode, stringOf, textOf } from "./syntax";
import { initialValueOf, shapeOf } from "./types";

type Role = ReturnType<typeof roleOf>;

/** The word just before a verb: `want` in `want: %v`. */
const LABEL = /(\w+)[\s:='"<(]*$/;

export async function formatOf(call: Call, packages: GoPackages): Promise<MessageFormat | undefined> {
  const { file, name } = call;
  const [first, ...rest] = call.arguments;
  // `t.Error(diff)` prints its one argument as `%v` would.
  const isBare = !name.endsWith("f") && rest.length === 0;
  const text = isBare ? "%v" : name.endsWith("f") ? stringOf(file, first) : undefined;
  const values = isBare ? call.arguments : rest;
  if (text === undefined || verbsOf(text)?.length !== values.length) return undefined;

  const diffs = values.map((value) => minusOf(call, value));
  const verb = diffs.findIndex((minus) => minus !== undefined);
  const minus = diffs[verb];
  if (minus) return { text, diff: { verb, minus } };

  const labels = text
    .replaceAll("%%", "")
    .split(VERB)
    .map((before) => LABEL.exec(before)?.[1] ?? "");
  const roles = values.map((value, at) => roleOfValue(call, value) ?? roleOf(labels[at] ?? ""));
  const want = onlyIndexOf(roles, "want");
  const got = onlyIndexOf(roles, "got");
  const [wanted, gotten] = [values[want], values[got]];
  if (!wanted || !gotten || !areAlike(call, wanted, gotten)) return undefined;
  const shape = (await shapeOf({ file, node: wanted }, packages)) ?? (await shapeOf({ file, node: gotten }, packages));
  return { text, values: { want, got, ...(shape && { shape }) } };
}

function onlyIndexOf(roles: Role[], role: Role): number {
  return roles.indexOf(role) === roles.lastIndexOf(role) ? roles.indexOf(role) : -1;
}

/** By a variable's or a field's name. In `got.Expected` the first name counts, and in `tc.want` the only one. */
function roleOfValue({ file }: Call, value: GoNode): Role {
  const names = textOf(file, value)
    .slice(0, 200)
    .replace(/"[^"]*"/g, "")
    .split(/\W+/);
  return names.map(roleOf).find((role) => role !== undefined);
}

/** `len(got)` against `want`, or `err` against `wantErr`, may be a count and a list, or an error and a flag. */
function areAlike({ file }: Call, wanted: GoNode, gotten: GoNode): boolean {
  const [want, got] = [textOf(file, wanted), textOf(file, gotten)];
  return !/err/i.test(want + got) && !(want.startsWith("len(") && !got.startsWith("len("));
}

/** go-cmp and its like put `-` before their first argument, whatever legend the message gives them. */
function minusOf(call: Call, value: GoNode): Role {
  const { file } = call;
  const diff = callOf(file, value) ?? callOf(file, initialValueOf({ file, node: value }));
  if (!diff || !/^(?:cmp|gocmp|diff|pretty)\.(?:Diff|Compare|ObjectDiff)$/.test(`${diff.qualifier}.${diff.name}`))
    return undefined;
  const [first, second] = diff.arguments.map((argument) => roleOfValue(call, argument));
  if (first === second) return undefined;
  return first ?? (second === "want" ? "got" : "want");
}
