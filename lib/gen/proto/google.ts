// Generated from proto/ by `deno task gen`. Do not edit.

export interface Duration {
  seconds: number;
  nanos: number;
}

export type Empty = Record<never, never>;

export interface FieldMask {
  paths: string[];
}

export interface Timestamp {
  seconds: number;
  nanos: number;
}
