package dev.tapline.spi;

/**
 * A config that builds its own connector, so that core can offer a connector without depending on its module.
 *
 * @param <T> the tap, target or state store
 */
public interface ConnectorFactory<T> {
    /** Returns a new connector, which has contacted nothing yet. The caller closes it. */
    T create();
}
