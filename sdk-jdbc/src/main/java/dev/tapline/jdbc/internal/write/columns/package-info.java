/** What staged values need of a column, and what a column can hold. */
@NullMarked
package dev.tapline.jdbc.internal.write.columns;

import org.jspecify.annotations.NullMarked;
