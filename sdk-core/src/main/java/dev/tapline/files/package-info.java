/** The tap that reads tables from files, and its settings for local folders. */
@NullMarked
package dev.tapline.files;

import org.jspecify.annotations.NullMarked;
