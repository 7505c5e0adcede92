/** Runs a sync: splits, checkpoints and the commit protocol. Not API; use {@code dev.tapline.Sync}. */
@NullMarked
package dev.tapline.internal.engine;

import org.jspecify.annotations.NullMarked;
