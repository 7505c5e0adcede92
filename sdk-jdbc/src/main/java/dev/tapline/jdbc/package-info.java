/** What the connectors for databases share. */
@NullMarked
package dev.tapline.jdbc;

import org.jspecify.annotations.NullMarked;
