package dev.tapline.internal.sql;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The one list of the database errors that another attempt may not meet. */
public final class TransientErrors {
    // Lost and refused connections, a server that is stopping or starting, and conflicts.
    private static final Pattern STATE = Pattern.compile("08...|57P0[1235]|53300|40001|40P01");
    // Redshift gives these no telling state. 1023 is a serialization conflict, and 1018 a table that is newer than the
    // transaction's snapshot. The rest come from someone else's DDL, since its catalog has no snapshots.
    private static final Pattern MESSAGE = Pattern.compile("\\s*(ERROR: +)?(1023|1018|could not open relation with OID"
            + "|[Rr]elation with OID \\d+ does not exist|table \\d+ dropped by concurrent transaction"
            + "|could not complete because of conflict with concurrent transaction)\\b");
    private static final Pattern EXISTS_ALREADY = Pattern.compile("23505|42P06|42P07|42710");

    private TransientErrors() {}

    public static boolean includes(SQLException e) {
        return e instanceof SQLTransientConnectionException
                || STATE.matcher(String.valueOf(e.getSQLState())).matches()
                // A driver that reads ahead reports a cut connection under no telling state.
                || isCausedBy(e, IOException.class)
                || MESSAGE.matcher(String.valueOf(e.getMessage())).lookingAt();
    }

    /** Says whether a {@code CREATE ... IF NOT EXISTS} failed because someone else ran it at the same time. */
    public static boolean lostARaceToCreate(SQLException e) {
        return EXISTS_ALREADY.matcher(String.valueOf(e.getSQLState())).matches();
    }

    public static boolean isCausedBy(Throwable e, Class<? extends Throwable> kind) {
        return Stream.iterate(e, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }
}
