import { useEffect, useState } from "preact/hooks";
import { SECOND } from "../../../base/clock.ts";
import { messageOf } from "../../../base/errors.ts";
import { call } from "./session.ts";

export interface Fetched<T> {
  readonly data?: T;
  readonly error?: string;
}

const REFRESH = 20 * SECOND;
/** Lets a word be typed, or a burst of changes pass, before asking again. */
const SETTLE = 250;

/** Asks the server now, again whenever `version` changes, and from time to time. */
export function useFetched<T extends object>(path: string, version?: unknown): Fetched<T> {
  const [fetched, setFetched] = useState<Fetched<T>>({});
  const [wish] = useState({ stale: false });
  useEffect(() => void (wish.stale = true), [version]);
  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout>;
    let due = 0;
    const look = async (): Promise<void> => {
      if (!document.hidden && (wish.stale || Date.now() >= due)) {
        wish.stale = false;
        const answer: Fetched<T> = await call<T>("GET", path)
          .then((data) => ({ data }), (error) => ({ error: messageOf(error) }));
        if (!wanted) return;
        setFetched((last) => ({ data: last.data, ...answer }));
        due = answer.data && "progress" in answer.data ? 0 : Date.now() + REFRESH;
      }
      timer = setTimeout(look, 2 * SECOND);
    };
    timer = setTimeout(look, fetched.data ? SETTLE : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path]);
  return fetched;
}
