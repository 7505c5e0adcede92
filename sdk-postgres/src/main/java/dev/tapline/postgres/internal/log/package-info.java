/** Reads PostgreSQL's changes from a logical replication slot. */
@NullMarked
package dev.tapline.postgres.internal.log;

import org.jspecify.annotations.NullMarked;
