import type { Buffer } from "node:buffer";
import { join, NOTHING, release } from "../base/bytes.ts";
import type { Outbox, Sender } from "./outbox.ts";
import { Fault, type Field, LARGEST_31_BITS, Type } from "./protocol.ts";
import type { RequestHead } from "./request.ts";
import { Allowance, type Fit, NARROWEST } from "./window.ts";

/** Input below this size is joined to what comes next, since a piece costs far more than that. */
const SMALL_PIECE = 4096;

/** The connection, as its streams see it. */
export interface Carrier {
  readonly outbox: Outbox;
  readonly fit: Fit;
  forget(stream: Stream): void;
}

/** One request and its answer. It takes one reader and one writer. */
export class Stream implements Sender {
  /** Called when input arrives or ends, and when the stream closes. */
  onChange: (() => void) | undefined;
  /** Whether all of the request is here. It can then be read even after the stream has closed. */
  inputEnded = false;
  answered = false;
  closed = false;
  readonly #carrier: Carrier;
  readonly #allowance = new Allowance(NARROWEST);
  #refused = false;
  #received = 0;
  #unread = 0;
  /** Views into the read that is being taken in. */
  #arriving: Buffer[] | undefined;
  readonly #input: Buffer[] = [];
  #window: number;
  #output: Uint8Array = NOTHING;
  /** How much of the output has gone. */
  #offset = 0;
  #sent: (() => void) | undefined;
  /** Set once the answer is to end. */
  #trailers: readonly Field[] | undefined;

  constructor(carrier: Carrier, readonly id: number, readonly head: RequestHead, window: number) {
    this.#carrier = carrier;
    this.#window = window;
  }

  /** Whether nothing can come of it. A whole request still counts if only its sender has left. */
  get abandoned(): boolean {
    return this.closed && (!this.inputEnded || this.#refused);
  }

  /** Whether the last write still waits for the peer. */
  get writing(): boolean {
    return this.#output.length > 0;
  }

  /** The memory taken by unread input and by that write. */
  get held(): number {
    return this.#unread + this.#output.length;
  }

  /** The next piece of input, if one is here. Reading lets the peer send more. */
  read(): Buffer | undefined {
    const piece = this.#input.shift();
    this.#unread -= piece?.length ?? 0;
    if (piece) this.#topUp();
    return piece;
  }

  /** Sends the answer's headers, and with `last` nothing else. */
  respond(fields: Iterable<Field>, last = false): void {
    if (this.closed || this.answered) return;
    this.answered = true;
    this.#carrier.outbox.headers(this.id, fields, last);
    if (last) this.#finish();
  }

  /** Takes the data over. It calls back once all is on its way, unless the stream closes first. */
  write(data: Uint8Array, sent?: () => void): void {
    if (this.closed) return;
    if (data.length === 0) return sent?.();
    this.#output = data;
    this.#offset = 0;
    this.#sent = sent;
    this.#carrier.outbox.enlist(this);
  }

  /** Ends the answer, after what is written. */
  end(trailers: readonly Field[] = []): void {
    if (this.closed) return;
    this.#trailers = trailers;
    if (this.writing) return;
    const { outbox } = this.#carrier;
    if (trailers.length > 0) outbox.headers(this.id, trailers, true);
    else outbox.data(this.id, NOTHING, true);
    this.#finish();
  }

  reset(fault: Fault): void {
    this.#refused = true;
    if (!this.closed) this.#carrier.outbox.number(Type.RST_STREAM, this.id, fault);
    this.close();
  }

  // The rest is for the session and its outbox.

  /** Takes in data. `size` includes its padding. */
  receive(data: Buffer, size: number, last: boolean): void {
    if (this.inputEnded) return this.reset(Fault.STREAM_CLOSED);
    if (!this.#allowance.spend(size)) return this.reset(Fault.FLOW_CONTROL);
    this.#received += data.length;
    const { length } = this.head;
    if (length !== undefined && (last ? this.#received !== length : this.#received > length)) {
      return this.reset(Fault.PROTOCOL);
    }
    if (data.length > 0) (this.#arriving ??= []).push(data);
    this.#unread += data.length;
    this.inputEnded = last;
  }

  /** Copies out what one read has brought, so that a few bytes do not keep all of it alive. */
  settle(): void {
    this.#keep();
    this.#topUp();
    this.onChange?.();
  }

  /** Changes how much the peer takes. False if that is more than it can. */
  widen(by: number): boolean {
    if ((this.#window += by) > LARGEST_31_BITS) return false;
    if (this.writing && this.#window > 0) this.#carrier.outbox.enlist(this);
    return true;
  }

  sendSome(most: number): boolean {
    if (this.#window <= 0) return false;
    const data = this.#output.subarray(this.#offset, this.#offset + Math.min(most, this.#window));
    this.#carrier.outbox.data(this.id, data);
    this.#window -= data.length;
    if ((this.#offset += data.length) < this.#output.length) return this.#window > 0;
    release(this.#output);
    this.#output = NOTHING;
    const sent = this.#sent;
    this.#sent = undefined;
    if (this.#trailers) this.end(this.#trailers);
    sent?.();
    return false;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.#output = NOTHING;
    this.#keep();
    this.#carrier.forget(this);
    this.onChange?.();
  }

  /** After the whole answer, a peer that is still sending is told to stop. */
  #finish(): void {
    if (this.inputEnded) this.close();
    else this.reset(Fault.NONE);
  }

  #keep(): void {
    if (!this.#arriving) return;
    const small = (this.#input.at(-1)?.length ?? Infinity) < SMALL_PIECE;
    this.#input.push(join([...small ? this.#input.splice(-1) : [], ...this.#arriving]));
    this.#arriving = undefined;
  }

  #topUp(): void {
    if (this.closed || this.inputEnded) return;
    const { outbox, fit } = this.#carrier;
    const grant = this.#allowance.topUp(fit.width, this.#unread);
    if (grant > 0) outbox.number(Type.WINDOW_UPDATE, this.id, grant);
  }
}
