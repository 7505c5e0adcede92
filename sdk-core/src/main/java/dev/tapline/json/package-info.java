/** The tap that is made of a function, such as one that calls a web API. Start at {@code Taps.json}. */
@NullMarked
package dev.tapline.json;

import org.jspecify.annotations.NullMarked;
