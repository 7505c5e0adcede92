/** Excel workbooks as a plug-in of the file taps. */
@NullMarked
package dev.tapline.excel.internal;

import org.jspecify.annotations.NullMarked;
