package dev.tapline.spi.internal;

import dev.tapline.spi.Relay;

/** A relay's session whose {@code write} may be called again with the same batch after a transient error. */
public interface RepeatableWrites extends Relay.Session {}
