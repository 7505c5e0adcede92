/** A real PostgreSQL for tests. */
@NullMarked
package dev.tapline.testkit.postgres;

import org.jspecify.annotations.NullMarked;
