/** Sessions on a database, and what a dialect says of its names and literals. */
@NullMarked
package dev.tapline.jdbc.internal;

import org.jspecify.annotations.NullMarked;
