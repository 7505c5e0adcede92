/** Starts and stops PostgreSQL, embedded or in a container. */
@NullMarked
package dev.tapline.testkit.postgres.internal;

import org.jspecify.annotations.NullMarked;
