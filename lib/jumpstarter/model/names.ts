/** Names and keys that are stored in users' clusters, so none may change. */

/** On a Lease that has ended. It keeps history out of lists and caches. */
export const ENDED_LABEL = "jumpstarter.dev/lease-ended";

/** A Lease has one label under this prefix for each tag. */
export const TAG_PREFIX = "metadata.jumpstarter.dev/";

/** An exporter may set its own labels under this prefix. */
export const EXPORTER_PREFIX = "jumpstarter.dev/";

/** On an Exporter: the label keys that its last registration set, joined by commas. */
export const REGISTERED_LABELS = "jumpstarter.dev/registered-labels";

/** On an Exporter, from an administrator. The controller lifts the quarantine and removes it. */
export const CLEAR_QUARANTINE = "jumpstarter.dev/clear-quarantine";

/** On a pool member that serves one lease, ever. */
export const SINGLE_USE = "exporterset.jumpstarter.dev/single-use";

/** On a pool member that its set is removing. Not even `allowDisabled` gets it. */
export const DRAINING = "exporterset.jumpstarter.dev/draining";

/** The Go controller's lock, so that the two never act at once. */
export const LOCK = "a38b78e7.jumpstarter.dev";
