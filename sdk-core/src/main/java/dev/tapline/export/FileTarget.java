package dev.tapline.export;

import dev.tapline.spi.TwoPhaseTarget;

/**
 * Adds files to a folder for each stream, and never changes or removes one. Files are staged under {@code .tapline/}
 * and committed by moving each to a name that its load fixes, so a commit that was cut short is simply done again.
 */
public interface FileTarget extends TwoPhaseTarget {}
