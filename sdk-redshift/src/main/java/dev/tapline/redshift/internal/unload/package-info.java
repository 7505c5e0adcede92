/** Reading by UNLOAD, through files on S3. */
@NullMarked
package dev.tapline.redshift.internal.unload;

import org.jspecify.annotations.NullMarked;
