import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { ClientService } from "../../lib/gen/proto/client.ts";
import { ControllerService } from "../../lib/gen/proto/jumpstarter.ts";
import { Deframer, frame, messagesIn, parseTimeout } from "../../lib/grpc/framing.ts";
import { overBudget } from "../../lib/grpc/limits.ts";
import { decodeRequest } from "../../lib/grpc/service.ts";
import { Code, GrpcError, readStatus, statusTrailers } from "../../lib/grpc/status.ts";
import { frameHeader } from "./peers.ts";

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 300 });
const sizes = fc.array(
  fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 5000 })),
  {
    minLength: 1,
  },
);
const message = fc.oneof(
  fc.uint8Array(),
  fc.tuple(fc.nat(6000), fc.nat(255)).map(([size, byte]) => new Uint8Array(size).fill(byte)),
);

/** Feeds the bytes in pieces of these sizes, and yields what can be taken after each. */
function* deframe(bytes, sizes, deframer = new Deframer()) {
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    deframer.push(bytes.subarray(start, start += sizes[turn % sizes.length]));
    for (let frames; (frames = deframer.take());) yield frames;
  }
}

Deno.test("messages come out as they went in, however the bytes are cut", () => {
  holds(fc.array(message), sizes, (messages, sizes) => {
    const runs = [...deframe(Buffer.concat(messages.map(frame)), sizes)];
    assert.deepEqual(
      runs.flatMap((run) => [...messagesIn(run)]),
      messages.map((m) => Buffer.from(m)),
    );
  });
});

Deno.test("a message that is cut short is held back, and counted", () => {
  holds(fc.array(message), message, fc.nat(), sizes, (messages, last, cut, sizes) => {
    const whole = Buffer.concat(messages.map(frame));
    const part = frame(last).subarray(0, cut % frame(last).length);
    const deframer = new Deframer();
    const runs = [...deframe(Buffer.concat([whole, part]), sizes, deframer)];
    assert.deepEqual([Buffer.concat(runs), deframer.size], [whole, part.length]);
  });
});

Deno.test("a compressed frame comes alone, so that one is inflated at a time", () => {
  holds(fc.array(fc.tuple(fc.nat(1), fc.uint8Array())), sizes, (items, sizes) => {
    const frames = items.map(([flag, body]) =>
      Buffer.concat([frameHeader(flag, body.length), body])
    );
    const runs = [...deframe(Buffer.concat(frames), sizes)];
    const compressed = (list) => list.filter(([flag]) => flag === 1);
    assert.deepEqual(compressed(runs), compressed(frames));
  });
});

Deno.test("a bad header throws as soon as the messages before it are out", () => {
  const bad = fc.oneof(
    fc.integer({ min: 2, max: 255 }).map((flag) => [frameHeader(flag, 0), Code.INTERNAL]),
    fc.integer({ min: 2 ** 22 + 1, max: 2 ** 32 - 1 })
      .map((length) => [frameHeader(0, length), Code.RESOURCE_EXHAUSTED]),
  );
  holds(fc.array(message), bad, sizes, (messages, [header, code], sizes) => {
    const good = Buffer.concat(messages.map(frame));
    const runs = [];
    assert.throws(() => {
      for (const run of deframe(Buffer.concat([good, header]), sizes)) runs.push(run);
    }, { code });
    assert.deepEqual(Buffer.concat(runs), good);
  });
});

Deno.test("any status text survives the trip through a header", () => {
  holds(fc.integer({ min: 1, max: 16 }), fc.string({ unit: "binary" }), (code, text) => {
    const trailers = statusTrailers(new GrpcError(code, text));
    assert.match(trailers["grpc-message"] ?? "", /^([!-~]([ -~]*[!-~])?)?$/);
    assert.deepEqual(readStatus(trailers), new GrpcError(code, text));
  });
});

Deno.test("parseTimeout() reads up to eight digits and a unit, and nothing else", () => {
  const good = { "1H": 3_600_000, "2M": 120_000, "30S": 30_000, "5m": 5, "2000u": 2, "0n": 0 };
  for (const [text, value] of Object.entries(good)) assert.equal(parseTimeout(text), value);
  for (const text of ["", "S", "5", "5s", "-5S", "1.5S", "123456789S", " 5S", "1e3S"]) {
    assert.equal(parseTimeout(text), undefined, text);
  }
});

Deno.test("overBudget() picks the fewest holders that make the rest fit", () => {
  const pick = (limit) =>
    overBudget([1, 9, 5, 0].map((held) => ({ held })), limit).map((h) => h.held);
  assert.deepEqual([15, 14, 6, 5, 0].map(pick), [[], [9], [9], [9, 5], [9, 5, 1]]);
});

const { createLease, listLeases } = ClientService.methods;
const { register } = ControllerService.methods;
const roundTrip = (codec, value) => codec.decode(codec.encode(value));

Deno.test("a decoded message is a plain object, with defaults but without absent fields", () => {
  const lease = {
    duration: { seconds: 2 ** 40 },
    exporterName: "",
    conditions: [{ type: "Ready" }],
  };
  assert.deepEqual(roundTrip(createLease.request, { lease }), {
    parent: "",
    leaseId: "",
    lease: {
      ...lease,
      duration: { seconds: 2 ** 40, nanos: 0 },
      ...{ name: "", selector: "", allowDisabled: false },
      ...{ tags: {}, context: {}, deprecatedLabels: {} },
    },
  });
  assert.equal(roundTrip(listLeases.request, { onlyActive: false }).onlyActive, false);
  assert.equal(roundTrip(listLeases.request, {}).onlyActive, undefined);
  const negative = { lease: { duration: { seconds: -5 } } };
  assert.equal(roundTrip(createLease.request, negative).lease.duration.seconds, -5);
});

Deno.test("no map key is special", () => {
  const labels = JSON.parse('{"__proto__": "a", "constructor": "b", "toNumber": "c", "": "d"}');
  const decoded = roundTrip(register.request, { labels }).labels;
  assert.deepEqual(Object.entries(decoded), Object.entries(labels));
  assert.equal(Object.getPrototypeOf(decoded), Object.prototype);
});

Deno.test("a damaged request is decoded to something that encodes, or refused", () => {
  const valid = register.request.encode({ reports: [{ uuid: "u", labels: { key: "value" } }] });
  holds(fc.nat(valid.length - 1), fc.nat(255), (index, byte) => {
    let request;
    try {
      request = decodeRequest(register.request, Uint8Array.from(valid).with(index, byte));
    } catch (error) {
      return assert.equal(error.code, Code.INTERNAL);
    }
    assert.deepEqual(roundTrip(register.request, request), request);
  });
});
