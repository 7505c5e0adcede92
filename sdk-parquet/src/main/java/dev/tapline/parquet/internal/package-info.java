/** Parquet as a plug-in of the file taps and targets. */
@NullMarked
package dev.tapline.parquet.internal;

import org.jspecify.annotations.NullMarked;
