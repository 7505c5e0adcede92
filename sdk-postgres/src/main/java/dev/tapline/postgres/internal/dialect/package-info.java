/** How to reach PostgreSQL, and its names, literals and types. */
@NullMarked
package dev.tapline.postgres.internal.dialect;

import org.jspecify.annotations.NullMarked;
