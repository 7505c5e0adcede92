/** The versions of what Tapline stores, and records as JSON. */
@NullMarked
package dev.tapline.internal.stored;

import org.jspecify.annotations.NullMarked;
