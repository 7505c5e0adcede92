/** Reads the text of one cell as a number, a date or another value. */
@NullMarked
package dev.tapline.files.internal.cells;

import org.jspecify.annotations.NullMarked;
