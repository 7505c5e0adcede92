/** Text that knows nothing of rows: digests, hints for mistyped names, tables for a terminal, hidden secrets. */
@NullMarked
package dev.tapline.internal.text;

import org.jspecify.annotations.NullMarked;
