package dev.tapline.files;

import dev.tapline.spi.Tap;

/**
 * Reads files from a folder or a bucket, in order of modification time and then key. A file is known by its
 * content, so its rows are sent once however it is moved, uploaded again or added to. Types are inferred from a sample and
 * then remembered in the state.
 */
public interface FileTap extends Tap {}
