/** The file tap: plans which files to read, and turns their records into typed rows. */
@NullMarked
package dev.tapline.files.internal;

import org.jspecify.annotations.NullMarked;
