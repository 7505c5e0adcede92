package dev.tapline.td.internal;

import dev.tapline.internal.text.Digests;
import dev.tapline.spi.RunId;
import dev.tapline.td.internal.client.Session;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of one stream's load in one run. Every JVM derives the same ones, and a later run can tell from a name
 * whose leftover it is.
 *
 * @param staging the table that is loaded and then renamed to {@code table}, in a replacing mode
 */
record Destination(String session, String database, String table, Optional<String> staging) {
    /** Holds the version of the naming scheme. */
    private static final String MARK = "tapline1";

    private static final int DIGEST_LENGTH = 12;
    private static final int SHORTEST_NAME = 3;
    private static final int LONGEST_NAME = 128;
    private static final int LONGEST_PREFIX = 64;
    private static final String LOAD_ID = MARK + "_([a-z0-9]{1,32})_([a-z0-9]{1,32})_[0-9a-f]{" + DIGEST_LENGTH + "}";
    private static final Pattern SESSION = Pattern.compile("(?:.*_)?" + LOAD_ID);
    private static final Pattern STAGING = Pattern.compile(LOAD_ID);

    static Destination of(LoadOptions options, RunId run, String stream) {
        String table = tableFor(options, stream);
        String id = String.join(
                "_", MARK, run.pipeline(), run.run(), Digests.hex(DIGEST_LENGTH, options.database(), table));
        String prefix = options.sessionPrefix()
                .map(name -> Digests.shortened(name.replaceAll("[^\\w-]", "_"), LONGEST_PREFIX + 1, "_"))
                .orElse("");
        return new Destination(
                prefix + id, options.database(), table, options.replaces() ? Optional.of(id) : Optional.empty());
    }

    static String tableFor(LoadOptions options, String stream) {
        return options.table().orElseGet(() -> {
            String name = stream.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
            // Names in other scripts would all come out as underscores, and long ones might differ only at the end.
            if (name.length() > LONGEST_NAME || stream.chars().anyMatch(c -> c > '~')) {
                return Digests.shortened(name, LONGEST_NAME, "_" + Digests.hex(DIGEST_LENGTH, stream));
            }
            return name + "_".repeat(Math.max(0, SHORTEST_NAME - name.length()));
        });
    }

    static Optional<RunId> ownerOfSession(String name) {
        return owner(SESSION.matcher(name));
    }

    static Optional<RunId> ownerOfStagingTable(String name) {
        return owner(STAGING.matcher(name));
    }

    /** Returns the table that the session loads. */
    String loaded() {
        return staging.orElse(table);
    }

    /** Says why a session must never be committed for this destination, if anything does. */
    Optional<String> reasonToRefuse(Session found) {
        if (!found.database().equals(database) || !found.table().equals(loaded())) {
            String owner = found.table().isEmpty()
                    ? "a table that was deleted"
                    : "table " + found.database() + "." + found.table();
            return Optional.of("session " + found.name() + " belongs to " + owner);
        }
        return found.errorParts() == 0
                ? Optional.empty()
                : Optional.of("Treasure Data could not read " + found.errorParts() + " of the uploaded parts (job "
                        + found.jobId() + ")");
    }

    @Override
    public String toString() {
        return database + "." + table;
    }

    private static Optional<RunId> owner(Matcher name) {
        return name.matches() ? Optional.of(new RunId(name.group(1), name.group(2))) : Optional.empty();
    }
}
