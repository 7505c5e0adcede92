/** The half of {@code data} that connectors share and users do not need: the text, limits and conversions of values. */
@NullMarked
package dev.tapline.data.internal;

import org.jspecify.annotations.NullMarked;
