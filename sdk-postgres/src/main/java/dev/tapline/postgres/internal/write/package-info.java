/** The target's side of PostgreSQL: its types and tables, and staging by COPY. */
@NullMarked
package dev.tapline.postgres.internal.write;

import org.jspecify.annotations.NullMarked;
