/** Which table and columns a stream goes to, under the user's options. */
@NullMarked
package dev.tapline.jdbc.internal.write.routing;

import org.jspecify.annotations.NullMarked;
