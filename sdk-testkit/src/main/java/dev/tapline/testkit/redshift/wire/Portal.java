package dev.tapline.testkit.redshift.wire;

import dev.tapline.testkit.redshift.sql.Plan;
import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.wire.MessageType.Reply;
import dev.tapline.testkit.redshift.wire.MessageType.Request;
import dev.tapline.testkit.redshift.wire.MessageType.Target;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One run of one statement, which a client with a fetch size takes in several steps. Faults happen here. */
final class Portal {
    private static final long NEVER = Long.MAX_VALUE;

    private final String name;
    private final Prepared statement;
    private final Backend backend;
    private UnaryOperator<Message> rowRewrite = UnaryOperator.identity();
    private boolean started;
    private boolean loseReply;
    private long cutAfterRows = NEVER;
    private long rowsSent;

    /** A statement as the client wrote it, and its plan. */
    record Prepared(String text, Plan plan) {
        /** What PostgreSQL prepares. For a script that is an empty statement, which still binds and describes. */
        String sql() {
            return plan instanceof Plan.Forward forward ? forward.sql() : "";
        }
    }

    /** Ends the session as a broken network would. */
    static final class Cut extends RuntimeException {}

    /** Leaves the connection open and unanswered. */
    static final class Silenced extends RuntimeException {}

    Portal(String name, Prepared statement, Backend backend) {
        this.name = name;
        this.statement = statement;
        this.backend = backend;
    }

    boolean started() {
        return started;
    }

    /** Applies the statement's fault, if it has one, and returns the description of its rows. */
    Message start(WireProxy.Observer observer, RedshiftTypes types) {
        started = true;
        if (!statement.text().isEmpty()) {
            observer.received(statement.text());
            observer.faultFor(statement.text()).ifPresent(this::apply);
        }
        Message description = backend.ask(
                Message.of(Request.DESCRIBE).int8(Target.PORTAL).string(name).build());
        rowRewrite = types.translate(description);
        return description;
    }

    private void apply(Fault fault) {
        if (fault instanceof Fault.CutAfterRows cut) {
            cutAfterRows = cut.rows();
        } else if (fault instanceof Fault.LoseReply) {
            loseReply = true;
        } else if (fault instanceof Fault.Conflict) {
            if (statement.sql().equals("commit")) {
                // A commit that fails still ends its transaction.
                backend.run("ROLLBACK");
            }
            throw SqlError.serializationFailure();
        } else if (fault instanceof Fault.DroppedSchema) {
            throw new SqlError("3F000", "schema \"dropped_meanwhile\" does not exist");
        } else if (fault instanceof Fault.Silence) {
            throw new Silenced();
        } else if (fault instanceof Fault.Stall) {
            backend.run("SELECT pg_sleep(600)");
            throw new Cut();
        } else {
            throw new Cut();
        }
    }

    /** Sends up to {@code rowLimit} rows (0 for all) and the message that follows them. */
    void execute(int rowLimit, Channel client) {
        if (loseReply) {
            runUnheard();
            throw new Cut();
        }
        Message last = run(rowLimit, row -> {
            if (rowsSent++ >= cutAfterRows) {
                throw new Cut();
            }
            client.write(rowRewrite.apply(row));
        });
        if (cutAfterRows != NEVER && last.type() != Reply.PORTAL_SUSPENDED) {
            throw new Cut();
        }
        client.write(last);
    }

    private void runUnheard() {
        try {
            run(0, row -> {});
        } catch (SqlError lostToo) {
            backend.abort();
        }
        backend.sync();
    }

    private Message run(int rowLimit, Consumer<Message> rows) {
        if (statement.plan() instanceof Plan.Script script) {
            script.steps().accept(backend);
            return Message.of(Reply.COMMAND_COMPLETE)
                    .string(script.commandTag())
                    .build();
        }
        Message message = backend.execute(name, rowLimit);
        for (; message.type() == Reply.DATA_ROW; message = backend.reply()) {
            rows.accept(message);
        }
        if (statement.plan() instanceof Plan.Forward forward) {
            forward.followUps().forEach(backend::run);
        }
        return message;
    }
}
