/** Tapline's own tables in a schema that it loads. */
@NullMarked
package dev.tapline.jdbc.internal.write.ledger;

import org.jspecify.annotations.NullMarked;
