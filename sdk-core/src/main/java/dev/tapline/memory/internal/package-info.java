/** Maps users' objects to and from rows with jackson-databind, which is loaded only once one is mapped. Not API. */
@NullMarked
package dev.tapline.memory.internal;

import org.jspecify.annotations.NullMarked;
