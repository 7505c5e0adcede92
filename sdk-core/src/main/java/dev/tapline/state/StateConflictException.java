package dev.tapline.state;

import dev.tapline.data.TaplineException;

/** Another run saved the same state first. This run has stopped, and no row was lost or repeated. */
public final class StateConflictException extends TaplineException {
    /** Takes the store's {@linkplain StateStore#location location}. */
    public StateConflictException(String location) {
        super("Another run has changed the state in " + location + ", so this one stopped. No row was lost or"
                + " repeated. Let the other run finish, and give each pipeline a state of its own.");
    }
}
