/** What verifying a destination finds, and what to load again. */
@NullMarked
package dev.tapline.reconcile;

import org.jspecify.annotations.NullMarked;
