/** Reads a pipeline file, and builds its connectors. Not API. */
@NullMarked
package dev.tapline.cli.internal.pipeline;

import org.jspecify.annotations.NullMarked;
