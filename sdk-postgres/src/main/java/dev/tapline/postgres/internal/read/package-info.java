/** Finds PostgreSQL's tables and reads them by COPY. */
@NullMarked
package dev.tapline.postgres.internal.read;

import org.jspecify.annotations.NullMarked;
