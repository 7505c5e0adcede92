/** The stores that core has. */
@NullMarked
package dev.tapline.state.internal;

import org.jspecify.annotations.NullMarked;
