/**
 * What incremental taps share: looking again below a bookmark, and knowing which of the rows there have been sent. Start
 * at {@link dev.tapline.internal.incremental.Increment}.
 */
@NullMarked
package dev.tapline.internal.incremental;

import org.jspecify.annotations.NullMarked;
