/** Keys that pools store in users' objects, so none may change. */

/** Label on a member's Pod and config Secret: the name of its set. */
export const SET_LABEL = "exporterset.jumpstarter.dev/name";

/** Annotation on a set: when its surplus began, or when it last removed a member for it. */
export const SURPLUS_SINCE = "exporterset.jumpstarter.dev/surplus-since";

/** Annotation on a member: the provisioner and a digest of the recipe that it was made from. */
export const TEMPLATE_HASH = "exporterset.jumpstarter.dev/template-hash";

/** Annotation on a member: which of its set's seats it has. */
export const SEAT = "exporterset.jumpstarter.dev/seat";

/** Annotation on a used member that `reclaimPolicy: Retain` keeps. */
export const RETAINED = "exporterset.jumpstarter.dev/retained";

/** Annotation on a draining member that is being recycled: what came before that. */
export const RECYCLED_AFTER = "exporterset.jumpstarter.dev/recycled-after";

/** Annotation on a config Secret: the versions of all that went into it. */
export const CONFIG_INPUTS = "exporterset.jumpstarter.dev/inputs";

/** Finalizer on a set. It holds the set until its members have been drained. */
export const FINALIZER = "exporterset.jumpstarter.dev/drain";
