/** Reading any database through JDBC's metadata, and what some of them need beyond it. */
@NullMarked
package dev.tapline.jdbc.internal.any;

import org.jspecify.annotations.NullMarked;
