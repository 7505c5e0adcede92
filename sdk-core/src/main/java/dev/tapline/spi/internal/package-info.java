/** What lets Tapline's own taps and transforms work on columns. Not API. */
@NullMarked
package dev.tapline.spi.internal;

import org.jspecify.annotations.NullMarked;
