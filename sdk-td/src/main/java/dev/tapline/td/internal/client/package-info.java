/** A client of Treasure Data's API, with its retries. Not API. */
@NullMarked
package dev.tapline.td.internal.client;

import org.jspecify.annotations.NullMarked;
