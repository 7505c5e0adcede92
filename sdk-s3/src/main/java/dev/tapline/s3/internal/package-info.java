/** The S3 client, and buckets as stores of files to read and write. */
@NullMarked
package dev.tapline.s3.internal;

import org.jspecify.annotations.NullMarked;
