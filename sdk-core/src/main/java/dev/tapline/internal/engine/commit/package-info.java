/** The commit protocol: the claim on a state, the pending commit in it, and settling that after a crash. */
@NullMarked
package dev.tapline.internal.engine.commit;

import org.jspecify.annotations.NullMarked;
