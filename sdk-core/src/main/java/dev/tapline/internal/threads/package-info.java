/** Threads, and what an interrupt means. */
@NullMarked
package dev.tapline.internal.threads;

import org.jspecify.annotations.NullMarked;
