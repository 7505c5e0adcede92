/** The tap for a database: discovery, bookmarks, and full and incremental reads. */
@NullMarked
package dev.tapline.jdbc.internal.read;

import org.jspecify.annotations.NullMarked;
