/** The commands, and what they print. Not API. */
@NullMarked
package dev.tapline.cli.internal;

import org.jspecify.annotations.NullMarked;
