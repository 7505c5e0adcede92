/** JSON Schema, as Singer catalogs and messages hold it. */
@NullMarked
package dev.tapline.catalog.internal;

import org.jspecify.annotations.NullMarked;
