/** Counts what a run does, for its report and its listeners. */
@NullMarked
package dev.tapline.internal.engine.progress;

import org.jspecify.annotations.NullMarked;
