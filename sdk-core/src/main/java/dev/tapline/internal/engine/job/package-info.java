/** What a run is asked to do. */
@NullMarked
package dev.tapline.internal.engine.job;

import org.jspecify.annotations.NullMarked;
