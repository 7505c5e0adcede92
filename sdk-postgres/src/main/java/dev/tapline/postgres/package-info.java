/** The PostgreSQL tap and target. */
@NullMarked
package dev.tapline.postgres;

import org.jspecify.annotations.NullMarked;
