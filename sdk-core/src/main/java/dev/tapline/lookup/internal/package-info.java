/** What Tapline's own providers share. Not API. */
@NullMarked
package dev.tapline.lookup.internal;

import org.jspecify.annotations.NullMarked;
