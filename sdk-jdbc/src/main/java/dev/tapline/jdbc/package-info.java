/** The settings of the tap for any database, and those that the database targets share. */
@NullMarked
package dev.tapline.jdbc;

import org.jspecify.annotations.NullMarked;
