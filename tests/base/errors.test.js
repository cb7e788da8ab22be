import assert from "node:assert/strict";
import { fixableIn, UserError } from "../../lib/base/errors.ts";

/** What comes out when each of these is thrown in turn, as layers stop. */
function pileOf(...errors) {
  try {
    using layers = new DisposableStack();
    for (const error of errors.toReversed()) {
      layers.defer(() => {
        throw error;
      });
    }
  } catch (pile) {
    return pile;
  }
}

Deno.test("of several failures at once, the user is told the first that can be fixed", () => {
  const [bug, first, second] = [new Error("bug"), new UserError("one"), new UserError("two")];
  assert.equal(fixableIn(pileOf(first, second)), first);
  assert.equal(fixableIn(pileOf(bug, first, bug, second)), first);
  assert.equal(fixableIn(pileOf(bug)), bug);
  const bugs = pileOf(bug, new Error("another"));
  assert.equal(fixableIn(bugs), bugs);
});
