/** Stages and commits files in any store, and the point at which their formats plug in. */
@NullMarked
package dev.tapline.export.internal;

import org.jspecify.annotations.NullMarked;
