/** Lists files and reads exactly the listed version of each, in a folder or any other store. */
@NullMarked
package dev.tapline.files.internal.store;

import org.jspecify.annotations.NullMarked;
