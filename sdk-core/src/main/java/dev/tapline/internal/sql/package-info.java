/** What the JDBC state store shares with the database connectors. */
@NullMarked
package dev.tapline.internal.sql;

import org.jspecify.annotations.NullMarked;
