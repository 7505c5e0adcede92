/** The target that writes files, and its settings for a local folder. */
@NullMarked
package dev.tapline.export;

import org.jspecify.annotations.NullMarked;
