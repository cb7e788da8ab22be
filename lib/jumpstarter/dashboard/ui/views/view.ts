import type { VNode } from "preact";
import type { LiveLab } from "../live.ts";
import type { Route } from "../route.ts";

export interface ViewProps extends Omit<Route, "view"> {
  readonly lab: LiveLab;
  /** The signed-in client. */
  readonly me: string;
}

export type View = (props: ViewProps) => VNode;
