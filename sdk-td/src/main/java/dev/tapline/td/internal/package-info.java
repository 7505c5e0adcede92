/** The target: takes a load from its first part to its commit. Not API. */
@NullMarked
package dev.tapline.td.internal;

import org.jspecify.annotations.NullMarked;
