/** The target for a database: shaping a table, and the load's transaction. */
@NullMarked
package dev.tapline.jdbc.internal.write;

import org.jspecify.annotations.NullMarked;
