package dev.tapline.jdbc.internal.any;

import dev.tapline.jdbc.internal.read.JdbcTap;
import dev.tapline.jdbc.internal.read.ReadOptions;
import dev.tapline.spi.Recipe;
import dev.tapline.spi.Tap;
import java.util.List;
import java.util.Optional;

/** Reads any database that has a JDBC driver. Thread-safe. */
public final class AnyTap extends JdbcTap {
    /** Stands for the connection's own schema. */
    public static final String DEFAULT_SCHEMA = "";

    private final AnyEndpoint endpoint;
    private final List<String> warnings;
    private final Recipe<Tap> recipe;

    private AnyTap(AnyEndpoint endpoint, ReadOptions options, List<String> warnings, Recipe<Tap> recipe) {
        super(endpoint, endpoint::identified, options, Optional.empty());
        this.endpoint = endpoint;
        this.warnings = warnings;
        this.recipe = recipe;
    }

    public static AnyTap of(Access access, ReadOptions options, List<String> warnings) {
        return new AnyTap(new AnyEndpoint(access), options, warnings, () -> of(access, options, warnings));
    }

    @Override
    protected synchronized String address() {
        return endpoint.identified(database()).place().address();
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    /** There is none for a tap on the caller's DataSource. */
    @Override
    public Optional<Recipe<Tap>> recipe() {
        return endpoint.isBorrowed() ? Optional.empty() : Optional.of(recipe);
    }

    @Override
    public String toString() {
        return "JdbcTap[" + endpoint + "]";
    }
}
