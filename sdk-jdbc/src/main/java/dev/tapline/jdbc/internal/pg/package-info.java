/** The catalog of PostgreSQL, and of the databases that descend from it. */
@NullMarked
package dev.tapline.jdbc.internal.pg;

import org.jspecify.annotations.NullMarked;
