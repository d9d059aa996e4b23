import type { PrinterReader } from "../comparison";
import { readConvey } from "./convey";
import { readExample } from "./example";
import { readGocheck } from "./gocheck";
import { readGomega } from "./gomega";
import { readGotestToolsEqual } from "./gotestTools";
import { readHandWritten } from "./handWritten";
import { readOldGoCmp, readReflectDiff } from "./pathBlocks";
import { readPathLines } from "./pathLines";
import { readPrometheus } from "./prometheus";
import { readQuicktest } from "./quicktest";
import { readSideBySide } from "./sideBySide";
import { readSignedDiff } from "./signedDiff";
import { readStringDiff } from "./stringDiff";
import { readTestify } from "./testify";
import { readTestifyMock } from "./testifyMock";
import { readTwoDumps } from "./twoDumps";
import { readUnified } from "./unified";

/** The first that knows a message reads it, so those with the most distinct shape come first. */
export const PRINTERS: readonly PrinterReader[] = [
  readTestifyMock,
  readTestify,
  readGocheck,
  readQuicktest,
  readConvey,
  readTwoDumps,
  readGomega,
  readStringDiff,
  readReflectDiff,
  readOldGoCmp,
  readUnified,
  readSignedDiff,
  readPrometheus,
  readSideBySide,
  readGotestToolsEqual,
  readExample,
  readPathLines,
  readHandWritten,
];
