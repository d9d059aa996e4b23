// A command's operands.
import { UserError } from "../../core/userError";

export function atMostOne(operands: string[], noun: string): string | undefined {
  if (operands.length > 1) throw new UserError(`Give one ${noun}, not ${operands.length}: ${operands.join(" ")}.`);
  return operands[0];
}

export function theReplay(operands: string[]): string {
  const path = atMostOne(operands, "replay");
  if (path === undefined) throw new UserError("Give the replay before the flags of go test.");
  return path;
}
