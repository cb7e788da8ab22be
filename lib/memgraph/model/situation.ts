import type { MemgraphCluster } from "../../gen/memgraph.ts";
import type { Member } from "./names.ts";
import type { Seat } from "./seats.ts";
import type { Answer, Lag, View } from "./view.ts";

/** What the coordinators told one pass. */
export interface Observation {
  readonly answers: readonly Answer[];
  /** Absent when no answer can be believed. */
  readonly view?: View;
  /** Where commands go. Absent without a view, and when the view's leader does not answer. */
  readonly leader?: Member;
  readonly lag: Lag;
}

/** Everything that a pass decides on. No decision reads `cluster.status`. */
export interface Situation extends Observation {
  readonly cluster: MemgraphCluster;
  readonly seats: readonly Seat[];
  /** The API server's words, if it refused an apply. */
  readonly refusal?: string;
  /** What is wrong with the licence's Secret. */
  readonly secretProblem?: string;
  /** Data claims that are older than the resource. */
  readonly inheritedClaims: readonly string[];
}
