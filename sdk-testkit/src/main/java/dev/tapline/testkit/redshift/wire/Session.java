package dev.tapline.testkit.redshift.wire;

import dev.tapline.testkit.redshift.sql.Plan;
import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.sql.SqlText;
import dev.tapline.testkit.redshift.sql.Token;
import dev.tapline.testkit.redshift.sql.Tokenizer;
import dev.tapline.testkit.redshift.wire.MessageType.Reply;
import dev.tapline.testkit.redshift.wire.MessageType.Request;
import dev.tapline.testkit.redshift.wire.MessageType.Target;
import dev.tapline.testkit.redshift.wire.Portal.Prepared;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers one logged-in client's messages, by the simple and the extended protocol, on one thread. */
final class Session {
    private static final int SINGLE_NODE_FETCH = 1_000;
    private static final Prepared EMPTY = new Prepared("", new Plan.Forward(""));

    private final Channel client;
    private final Backend backend;
    private final Function<SqlText, Plan> planner;
    private final WireProxy.Observer observer;
    private final RedshiftTypes types;
    private final Map<String, Prepared> statements = new HashMap<>();
    private final Map<String, Portal> portals = new HashMap<>();
    private boolean skipUntilSync;

    Session(Channel client, Channel server, Function<SqlText, Plan> planner, WireProxy.Observer observer) {
        this.client = client;
        this.backend = new Backend(server, client);
        this.planner = planner;
        this.observer = observer;
        this.types = RedshiftTypes.lookUp(backend);
    }

    /** Returns when the client says goodbye. */
    void serve(String user) {
        backend.run("SET SESSION AUTHORIZATION " + Token.quoteName(user));
        sync();
        for (Message message = client.read(); message.type() != Request.TERMINATE; message = client.read()) {
            try {
                if (!skipUntilSync) {
                    answer(message);
                }
            } catch (SqlError error) {
                backend.abort();
                client.send(Reports.error(error));
                skipUntilSync = true;
            } catch (Portal.Silenced silenced) {
                while (message.type() != Request.TERMINATE) {
                    message = client.read();
                }
                return;
            }
            if (message.type() == Request.SYNC || message.type() == Request.QUERY) {
                sync();
            }
        }
    }

    private void answer(Message message) {
        switch (message.type()) {
            case Request.QUERY -> query(Message.readString(message.buffer()));
            case Request.PARSE -> parse(message.buffer());
            case Request.BIND -> bind(message);
            case Request.DESCRIBE -> describe(message);
            case Request.EXECUTE -> execute(message.buffer());
            case Request.CLOSE -> close(message.buffer());
            case Request.FLUSH -> client.flush();
            case Request.SYNC -> {}
            default -> throw new SqlError("08P01", "invalid frontend message type " + message.type());
        }
    }

    private void sync() {
        skipUntilSync = false;
        client.send(backend.sync());
        if (!backend.inTransaction()) {
            portals.clear();
        }
    }

    private void query(String sql) {
        List<SqlText> texts = recordingRefusal(sql, () -> Tokenizer.statements(sql, backend::isCaseSensitive));
        if (texts.isEmpty()) {
            client.write(Message.empty(Reply.EMPTY_QUERY));
        }
        for (SqlText text : texts) {
            Prepared statement = recordingRefusal(text.text(), () -> {
                var prepared = new Prepared(text.text(), planner.apply(text));
                backend.open(prepared.sql());
                return prepared;
            });
            var portal = new Portal(Backend.OWN, statement, backend);
            Message description = portal.start(observer, types);
            if (description.type() == Reply.ROW_DESCRIPTION) {
                client.write(description);
            }
            portal.execute(0, client);
        }
    }

    private void parse(ByteBuffer request) {
        String name = Message.readString(request);
        String sql = Message.readString(request);
        statements.put(name, recordingRefusal(sql, () -> {
            Prepared statement = prepare(sql);
            int parameters = Message.readCount(request);
            Message.Builder parse = Message.of(Request.PARSE)
                    .string(name)
                    .string(statement.sql())
                    .int16(parameters);
            for (int i = 0; i < parameters; i++) {
                parse.int32(types.toPostgres(request.getInt()));
            }
            client.write(backend.ask(parse.build()));
            return statement;
        }));
    }

    private Prepared prepare(String sql) {
        List<SqlText> texts = Tokenizer.statements(sql, backend::isCaseSensitive);
        if (texts.size() > 1) {
            throw SqlError.syntax("cannot insert multiple commands into a prepared statement");
        }
        return texts.isEmpty() ? EMPTY : new Prepared(texts.get(0).text(), planner.apply(texts.get(0)));
    }

    /** A statement is observed when it starts to run, so one that fails earlier must be reported here. */
    private <T> T recordingRefusal(String sql, Supplier<T> step) {
        try {
            return step.get();
        } catch (SqlError error) {
            observer.received(sql.strip());
            throw error;
        }
    }

    private void bind(Message message) {
        ByteBuffer request = message.buffer();
        String portal = Message.readString(request);
        Prepared statement = statements.getOrDefault(Message.readString(request), EMPTY);
        client.write(recordingRefusal(statement.text(), () -> backend.ask(message)));
        portals.put(portal, new Portal(portal, statement, backend));
    }

    private void describe(Message request) {
        Message description = backend.ask(request);
        if (description.type() == Reply.PARAMETER_DESCRIPTION) {
            types.translate(description);
            client.write(description);
            description = backend.reply();
        }
        types.translate(description);
        client.write(description);
    }

    private void execute(ByteBuffer request) {
        String name = Message.readString(request);
        Portal portal = portals.get(name);
        if (portal == null) {
            throw new SqlError("34000", "portal \"" + name + "\" does not exist");
        }
        if (!portal.started()) {
            portal.start(observer, types);
        }
        int rows = request.getInt();
        if (rows > SINGLE_NODE_FETCH && observer.isSingleNode()) {
            throw SqlError.internal("Fetch size " + rows + " exceeds the limit of " + SINGLE_NODE_FETCH
                    + " for a single node configuration");
        }
        portal.execute(rows, client);
    }

    private void close(ByteBuffer request) {
        char target = (char) request.get();
        String name = Message.readString(request);
        backend.close(target, name);
        if (target == Target.PORTAL) {
            portals.remove(name);
        } else {
            statements.remove(name);
        }
        client.write(Message.empty(Reply.CLOSE_COMPLETE));
    }
}
