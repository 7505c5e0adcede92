/** When and how often a transient error is tried again. */
@NullMarked
package dev.tapline.retry;

import org.jspecify.annotations.NullMarked;
