/** Turns rows into MessagePack records of a table's types. Not API. */
@NullMarked
package dev.tapline.td.internal.encode;

import org.jspecify.annotations.NullMarked;
