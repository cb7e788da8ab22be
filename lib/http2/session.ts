/** The server's side of one HTTP/2 connection. It keeps no timers; its owner watches the time. */
import { Buffer } from "node:buffer";
import type { Duplex } from "node:stream";
import { NOTHING } from "../base/bytes.ts";
import { systemClock } from "../base/clock.ts";
import { FloodGuard } from "./flood.ts";
import { HeaderDecoder } from "./hpack.ts";
import { Outbox } from "./outbox.ts";
import {
  broken,
  DEFAULT_WINDOW,
  Fault,
  Flag,
  LARGEST_31_BITS,
  LARGEST_HEADERS,
  ProtocolError,
  Setting,
  Type,
} from "./protocol.ts";
import { type Frame, FrameReader } from "./reader.ts";
import { isOrdinary, readRequest } from "./request.ts";
import { readSettings, writeSettings } from "./settings.ts";
import { type Carrier, Stream } from "./stream.ts";
import { Allowance, Fit, NARROWEST } from "./window.ts";

export interface SessionLimits {
  readonly callsPerConnection: number;
  readonly idleFramesPerSecond: number;
}

export class Session implements Carrier {
  readonly outbox: Outbox;
  readonly fit = new Fit();
  readonly #reader = new FrameReader();
  readonly #decoder = new HeaderDecoder();
  readonly #streams = new Map<number, Stream>();
  readonly #allowance = new Allowance(DEFAULT_WINDOW);
  readonly #flood: FloodGuard;
  #greeted = false;
  #leaving = false;
  #ended = false;
  #lastId = 0;
  /** The window that the peer gives each new stream. */
  #initialWindow = DEFAULT_WINDOW;
  /** When the frame was sent whose answer will time a round trip. */
  #askedAt: number | undefined = systemClock.monotonic();
  /** How many frames have brought a request or data. */
  #useful = 0;

  constructor(socket: Duplex, readonly limits: SessionLimits) {
    this.outbox = new Outbox(socket);
    this.#flood = new FloodGuard(limits.idleFramesPerSecond);
    const settings = writeSettings([
      [Setting.MAX_CONCURRENT_STREAMS, limits.callsPerConnection],
      [Setting.INITIAL_WINDOW_SIZE, NARROWEST],
      [Setting.MAX_HEADER_LIST_SIZE, LARGEST_HEADERS],
    ]);
    this.outbox.frame(Type.SETTINGS, 0, 0, settings);
    this.#topUp();
  }

  /** From the peer's first settings until either side has ended the connection. */
  get live(): boolean {
    return this.#greeted && !this.#ended;
  }

  /**
   * Takes in one read, and answers the requests that it began and did not abandon. At a
   * ProtocolError it tells the peer, ends every stream, and throws.
   */
  receive(chunk: Buffer): Stream[] {
    if (this.#ended) return [];
    const lastId = this.#lastId;
    const touched = new Set<Stream>();
    try {
      for (const frame of this.#reader.read(chunk)) {
        const stream = this.#take(frame);
        if (stream) touched.add(stream);
        this.#flood.count(this.#useful + this.outbox.dataFrames);
      }
    } catch (error) {
      if (error instanceof ProtocolError) this.#sayGoAway(error.fault, error.message);
      this.end();
      throw error;
    }
    this.#topUp();
    for (const stream of touched) stream.settle();
    return [...touched].filter(({ id, abandoned }) => id > lastId && !abandoned);
  }

  ping(): void {
    this.#askedAt ??= systemClock.monotonic();
    this.outbox.frame(Type.PING, 0, 0, Buffer.alloc(8));
  }

  /** Takes no more requests, and ends the connection after those in progress. */
  goAway(): void {
    if (!this.#leaving) this.#sayGoAway(Fault.NONE, "");
    this.#leaving = true;
    if (this.#streams.size === 0) this.end();
  }

  /** Closes every stream, and our side of the connection. */
  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.outbox.end();
    for (const stream of this.#streams.values()) stream.close();
  }

  forget(stream: Stream): void {
    this.#streams.delete(stream.id);
    this.outbox.withdraw(stream);
    if (this.#leaving && this.#streams.size === 0) this.end();
  }

  /** Answers the stream that the frame has moved on, if any. */
  #take(frame: Frame): Stream | undefined {
    const { type, flags, payload } = frame;
    if (!this.#greeted && type !== Type.SETTINGS) throw broken("settings have to come first");
    this.#greeted = true;
    if (type === Type.HEADERS) return this.#headers(frame);
    if (type === Type.DATA) return this.#data(frame);
    if (type === Type.WINDOW_UPDATE) this.#widen(frame);
    else if (type === Type.RST_STREAM) this.#streamOf(frame)?.close();
    else if (type === Type.GOAWAY) this.goAway();
    else if (type !== Type.SETTINGS && type !== Type.PING) return;
    else if (flags & Flag.ACK) this.#answered();
    else if (type === Type.SETTINGS) this.#configure(readSettings(payload));
    else this.outbox.frame(Type.PING, Flag.ACK, 0, payload);
  }

  #headers({ id, flags, payload }: Frame): Stream | undefined {
    const fields = this.#decoder.decode(payload);
    const last = Boolean(flags & Flag.END_STREAM);
    if (id % 2 === 0) throw broken("a client's streams have odd numbers");
    if (id <= this.#lastId) {
      const stream = this.#streams.get(id);
      const trailers = last && fields?.every(isOrdinary);
      if (!stream && !trailers) throw broken(`stream ${id} cannot be opened any more`);
      if (trailers || stream?.inputEnded) stream?.receive(NOTHING, 0, true);
      else stream?.reset(Fault.PROTOCOL);
      return stream;
    }
    // Our GOAWAY tells the peer that it was not seen, and so is safe to send elsewhere.
    if (this.#leaving) return;
    this.#lastId = id;
    const head = fields && readRequest(fields);
    if (!head || this.#streams.size >= this.limits.callsPerConnection) {
      const fault = head ? Fault.REFUSED_STREAM : fields ? Fault.PROTOCOL : Fault.ENHANCE_YOUR_CALM;
      return void this.outbox.number(Type.RST_STREAM, id, fault);
    }
    const stream = new Stream(this, id, head, this.#initialWindow);
    this.#streams.set(id, stream);
    this.#useful++;
    stream.receive(NOTHING, 0, last);
    return stream;
  }

  #data(frame: Frame): Stream | undefined {
    const { flags, payload, size } = frame;
    const stream = this.#streamOf(frame);
    if (!this.#allowance.spend(size)) throw overflow("more was sent than the window allows");
    stream?.receive(payload, size, Boolean(flags & Flag.END_STREAM));
    if (payload.length > 0) this.#useful++;
    return stream;
  }

  /** Undefined if it has closed or was not taken, which frames under way cannot know. */
  #streamOf({ id }: Frame): Stream | undefined {
    if (id % 2 === 0 || (id > this.#lastId && !this.#leaving)) {
      throw broken(`stream ${id} was never opened`);
    }
    return this.#streams.get(id);
  }

  #widen(frame: Frame): void {
    const by = frame.payload.readUInt32BE() & LARGEST_31_BITS;
    if (by === 0) throw broken("a window cannot grow by nothing");
    if (frame.id > 0) {
      const stream = this.#streamOf(frame);
      if (stream?.widen(by) === false) stream.reset(Fault.FLOW_CONTROL);
    } else if ((this.outbox.window += by) > LARGEST_31_BITS) throw overflow("too wide a window");
    this.outbox.fill();
  }

  #configure(settings: ReadonlyMap<number, number>): void {
    const { outbox } = this;
    outbox.frame(Type.SETTINGS, Flag.ACK, 0, NOTHING);
    outbox.largestFrame = settings.get(Setting.MAX_FRAME_SIZE) ?? outbox.largestFrame;
    const before = this.#initialWindow;
    this.#initialWindow = settings.get(Setting.INITIAL_WINDOW_SIZE) ?? before;
    if (this.#initialWindow === before) return;
    for (const stream of this.#streams.values()) {
      if (!stream.widen(this.#initialWindow - before)) throw overflow("too wide a window");
    }
  }

  #answered(): void {
    if (this.#askedAt !== undefined) this.fit.timed(systemClock.monotonic() - this.#askedAt);
    this.#askedAt = undefined;
  }

  /** Data leaves the connection's window as it arrives, so an unread stream holds up no other. */
  #topUp(): void {
    const grant = this.#allowance.topUp(this.fit.width);
    if (grant === 0) return;
    // First, so that its answer is ahead of the data that this lets go.
    if (this.#askedAt === undefined) this.ping();
    this.outbox.number(Type.WINDOW_UPDATE, 0, grant);
  }

  #sayGoAway(fault: Fault, message: string): void {
    const payload = Buffer.concat([Buffer.alloc(8), Buffer.from(message)]);
    payload.writeUInt32BE(this.#lastId);
    payload.writeUInt32BE(fault, 4);
    this.outbox.frame(Type.GOAWAY, 0, 0, payload);
  }
}

function overflow(message: string): ProtocolError {
  return new ProtocolError(Fault.FLOW_CONTROL, message);
}
