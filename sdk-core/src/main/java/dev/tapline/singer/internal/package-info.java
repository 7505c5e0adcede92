/** The Singer codec: lines into typed rows, and back. Not API. */
@NullMarked
package dev.tapline.singer.internal;

import org.jspecify.annotations.NullMarked;
