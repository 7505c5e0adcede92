/** Finds the types of columns from samples, and widens them as files are read. */
@NullMarked
package dev.tapline.files.internal.infer;

import org.jspecify.annotations.NullMarked;
