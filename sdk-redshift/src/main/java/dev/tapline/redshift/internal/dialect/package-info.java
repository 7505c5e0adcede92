/** Redshift's connection, SQL, types and limits. */
@NullMarked
package dev.tapline.redshift.internal.dialect;

import org.jspecify.annotations.NullMarked;
