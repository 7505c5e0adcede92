/** Compares a source with its destination, and mends the differences. */
@NullMarked
package dev.tapline.reconcile.internal;

import org.jspecify.annotations.NullMarked;
