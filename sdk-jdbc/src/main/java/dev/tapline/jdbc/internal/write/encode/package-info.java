/** Turns batches into the bytes that a bulk loader stages. */
@NullMarked
package dev.tapline.jdbc.internal.write.encode;

import org.jspecify.annotations.NullMarked;
