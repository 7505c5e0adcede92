/** Scratch files and compression. */
@NullMarked
package dev.tapline.internal.io;

import org.jspecify.annotations.NullMarked;
