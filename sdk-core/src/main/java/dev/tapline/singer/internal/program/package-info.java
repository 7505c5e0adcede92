/** Starts, watches and stops an outside Singer program. Not API. */
@NullMarked
package dev.tapline.singer.internal.program;

import org.jspecify.annotations.NullMarked;
