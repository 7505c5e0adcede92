/** The target that writes JSON Lines and CSV files, to a local folder or any other {@link dev.tapline.export.WritableStore}. */
@NullMarked
package dev.tapline.export;

import org.jspecify.annotations.NullMarked;
