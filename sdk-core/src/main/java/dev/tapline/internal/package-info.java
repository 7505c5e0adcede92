/** What the entry classes share with the command line. Not API. */
@NullMarked
package dev.tapline.internal;

import org.jspecify.annotations.NullMarked;
