/** Cuts a file into records: the point at which formats plug in, and CSV and JSON Lines. */
@NullMarked
package dev.tapline.files.internal.format;

import org.jspecify.annotations.NullMarked;
