import { type GoParser, loadGoParser } from "../../../../src/io/workspace/parseGo";

let parser: GoParser;
before(async () => {
  parser = await loadGoParser();
});

/** For use inside a test, once the parser has loaded. */
export const parseGo: GoParser = (text) => parser(text);
