import assert from "node:assert/strict";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { analyse } from "../../../../src/core/failures/reader";
import { decodeLog } from "../../../../src/io/logs/decode";
import { readLogFile, readLogStream } from "../../../../src/io/logs/read";
import { scratch } from "../../../support/files";

const log = `--- FAIL: TestA (0.00s)\n    a_test.go:3: got é€😀, want e\n${"FAIL\tp\t0.1s\n"}`;
const read = (bytes: Buffer) => readLogFile(join(scratch({ "a log": bytes }), "a log"));
const utf16 = (text: string) => Buffer.from(text, "utf16le");

describe("a log file", () => {
  const forms = {
    "with a BOM": Buffer.from(`\ufeff${log}`),
    "in UTF-16": utf16(`\ufeff${log}`),
    "in big-endian UTF-16": utf16(`\ufeff${log}`).swap16(),
    "gzipped twice": gzipSync(gzipSync(log)),
  };
  for (const [name, bytes] of Object.entries(forms)) {
    it(`is read ${name}`, async () => assert.deepEqual(await read(bytes), analyse(log)));
  }

  it("is read a byte at a time", async () => {
    assert.deepEqual(
      await readLogStream(Readable.from([...Buffer.from(log)].map((byte) => Buffer.of(byte)))),
      analyse(log),
    );
  });

  it("is read past invalid UTF-8", async () => {
    assert.equal((await read(Buffer.concat([Buffer.of(0xc3, 0x28, 10), Buffer.from(log)]))).failures[0].logLine, 3);
  });

  it("keeps what a cut archive holds, and says so", async () => {
    const { failures, complete, notes } = await read(gzipSync(log + "more\n".repeat(100_000)).subarray(0, -20));
    assert.deepEqual([failures.length, complete], [1, false]);
    assert.match(notes[0], /gzip data is damaged/);
  });

  it("stops at the limit on unzipped size", async () => {
    const text = decodeLog(Readable.from([gzipSync("x\n".repeat(500_000))]), 100_000);
    await assert.rejects(Readable.from(text).toArray(), /unzips to over 100,000 bytes/);
  });

  it("names the cause when it cannot be read", async () => {
    await assert.rejects(read(Buffer.from("7f454c4602010100", "hex")), /is a program, a binary file/);
    await assert.rejects(read(utf16(log)), /UTF-16 without a byte order mark/);
    await assert.rejects(readLogFile(join(scratch(), "absent.log")), /no such file/);
    await assert.rejects(readLogFile(scratch()), /it is a folder/);
  });

  it("stops when cancelled", () =>
    assert.rejects(readLogStream(Readable.from([Buffer.from(log)]), { signal: AbortSignal.abort() }), {
      name: "AbortError",
    }));
});
