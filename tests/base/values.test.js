import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { HOUR, MINUTE, SECOND } from "../../lib/base/clock.ts";
import { DescribedError } from "../../lib/base/errors.ts";
import { formatAddress, parseAddress, parseBindAddress } from "../../lib/base/listen.ts";
import { configureLogs, logger } from "../../lib/base/log.ts";
import { gauge, registry } from "../../lib/base/metrics.ts";
import { cutBytes } from "../../lib/base/text.ts";
import { formatDuration, LONGEST_DURATION, parseDuration } from "../../lib/base/time.ts";

const RUNS = { seed: 1, numRuns: 500 };

Deno.test("durations are read and written as Go does", () => {
  const forms = {
    "0": "0s",
    "-0s": "0s",
    "+90s": "1m30s",
    "1.5h": "1h30m0s",
    ".5m1.s": "31s",
    "1500µs500us": "2ms",
    "-1h0.25s": "-1h0m0.25s",
    "2562047h": "2562047h0m0s",
  };
  for (const [text, form] of Object.entries(forms)) {
    assert.equal(formatDuration(parseDuration(text)), form);
  }
  for (const text of ["", "-", "1", "1d", "1H", " 1s", "1s\n", "1h-1m", ".s", "1e3s", "2562048h"]) {
    assert.equal(parseDuration(text), undefined, text);
  }
});

Deno.test("a duration survives being written and read", async () => {
  const longest = Math.floor(LONGEST_DURATION);
  const duration = fc.oneof(fc.nat(2 * MINUTE), fc.integer({ min: -longest, max: longest }));
  const property = fc.property(duration, (time) => parseDuration(formatDuration(time)) === time);
  await fc.assert(property, RUNS);
});

Deno.test("a duration is the sum of its terms, and stray text spoils it", async () => {
  const units = { ms: 1, s: SECOND, m: MINUTE, h: HOUR };
  const terms = fc.array(fc.tuple(fc.nat(999), fc.constantFrom(...Object.keys(units))), {
    minLength: 1,
  });
  const stray = fc.constantFrom(..."d ,_x");
  const property = fc.property(terms, stray, fc.nat(), (terms, stray, place) => {
    const text = terms.flat().join("");
    assert.equal(
      parseDuration(text),
      terms.reduce((sum, [count, unit]) => sum + count * units[unit], 0),
    );
    assert.equal(
      parseDuration([...text].toSpliced(place % (text.length + 1), 0, stray).join("")),
      undefined,
    );
  });
  await fc.assert(property, RUNS);
});

Deno.test("cutBytes() keeps the longest run of whole characters that fits", async () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.nat(30), (text, limit) => {
    const characters = [...text];
    while (Buffer.byteLength(characters.join("")) > limit) characters.pop();
    const kept = characters.join("");
    assert.equal(cutBytes(text, limit, "..."), kept === text ? text : `${kept}...`);
  });
  await fc.assert(property, RUNS);
});

Deno.test("addresses are read and written back, and a wrong one names its setting", () => {
  for (const text of [":8081", "localhost:0", "127.0.0.1:65535", "[::1]:80"]) {
    assert.equal(formatAddress(parseAddress(text, "--flag")), text);
  }
  assert.equal(parseBindAddress("0", "--flag"), undefined);
  for (const text of ["", "8081", ":65536", "::1:80", "http://a:80"]) {
    assert.throws(() => parseBindAddress(text, "--flag"), /--flag must be host:port/);
  }
});

function logged(format, fields) {
  const lines = [];
  configureLogs({ format, write: (line) => lines.push(line) });
  logger("test").debug("hidden");
  logger("test").warn("it happened", fields);
  assert.equal(lines.length, 1);
  return lines[0];
}

Deno.test("a field cannot forge a log line, and an error shows no cause", () => {
  const error = Object.assign(new DescribedError("refused", { code: 7 }), { cause: "s3cret" });
  const fields = { level: "forged", name: "a\n\x1b[2J\x9b", error };
  const { ts: _, ...record } = JSON.parse(logged("json", fields));
  assert.deepEqual(record, {
    level: "warning",
    logger: "test",
    msg: "it happened",
    name: fields.name,
    error: "refused",
    code: 7,
  });
  assert.doesNotMatch(logged("text", fields), /\p{Cc}|s3cret/u);
});

Deno.test("a gauge adds up its sources at each scrape, and forgets those that end", async () => {
  const boards = gauge("test_boards", "Boards.", "state");
  const scrape = async () =>
    (await registry.getSingleMetricAsString("test_boards")).match(/^test.*/gm);
  const sources = [1, 2].map((count) => boards.from(() => [[{ state: "free" }, count]]));
  assert.deepEqual(await scrape(), ['test_boards{state="free"} 3']);
  for (const source of sources) source[Symbol.dispose]();
  assert.equal(await scrape(), null);
});
