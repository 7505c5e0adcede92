/** Orders a run's first loads and its reads of a change log. */
@NullMarked
package dev.tapline.internal.engine.log;

import org.jspecify.annotations.NullMarked;
