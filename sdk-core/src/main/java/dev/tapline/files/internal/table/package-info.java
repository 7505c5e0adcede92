/** A table's settings, and the way from one of its stored files to records. */
@NullMarked
package dev.tapline.files.internal.table;

import org.jspecify.annotations.NullMarked;
