/** Loading by COPY, through files on S3. */
@NullMarked
package dev.tapline.redshift.internal.copy;

import org.jspecify.annotations.NullMarked;
