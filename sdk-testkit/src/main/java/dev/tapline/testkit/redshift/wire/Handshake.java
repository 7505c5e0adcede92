package dev.tapline.testkit.redshift.wire;

import dev.tapline.testkit.postgres.internal.PostgresLogin;
import dev.tapline.testkit.redshift.sql.Database;
import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.wire.MessageType.Reply;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The start of a connection: checks the client's login and turns its settings into PostgreSQL's. */
final class Handshake {
    private static final int PROTOCOL_3 = 3 << 16;
    private static final int CANCEL_REQUEST = 80877102;
    private static final int SSL_REQUEST = 80877103;
    private static final int GSS_REQUEST = 80877104;

    /** The other parameters are the Redshift driver's own, which PostgreSQL would refuse. */
    private static final Set<String> CLIENT_SETTINGS =
            Set.of("application_name", "extra_float_digits", "search_path", "timezone");

    private static final Map<String, String> SESSION_DEFAULTS = Map.of(
            "client_encoding", "UTF8",
            "datestyle", "ISO, MDY",
            "timezone", "UTC",
            "bytea_output", "hex",
            "standard_conforming_strings", "on",
            "default_transaction_isolation", "repeatable read",
            "jit", "off",
            "password_encryption", "md5",
            "work_mem", "32MB",
            "redshift.query_group", "default");

    private Handshake() {}

    /** Returns the user, or nothing if the client came only to cancel another session's statement. */
    static Optional<String> perform(Channel client, Channel server, PostgresLogin login, @Nullable Tls tls)
            throws IOException, GeneralSecurityException, SQLException {
        Message packet = client.readBody(MessageType.UNTYPED);
        while (packet.buffer().getInt() == SSL_REQUEST || packet.buffer().getInt() == GSS_REQUEST) {
            if (tls != null && packet.buffer().getInt() == SSL_REQUEST) {
                client.acceptEncryption(tls);
            } else {
                client.declineEncryption();
            }
            packet = client.readBody(MessageType.UNTYPED);
        }
        if (packet.buffer().getInt() == CANCEL_REQUEST) {
            server.write(packet);
            server.hangUp();
            return Optional.empty();
        }
        Map<String, String> asked = parameters(packet);
        String user = asked.getOrDefault("user", "");
        Passwords.check(client, user, login);
        String database = asked.getOrDefault("database", user);
        if (!database.equals(login.database())) {
            throw new SqlError("3D000", "database \"" + database + "\" does not exist");
        }
        server.send(startup(asked, login));
        Passwords.prove(server, login);
        relayGreeting(server, client);
        return Optional.of(user);
    }

    private static Map<String, String> parameters(Message packet) {
        var parameters = new HashMap<String, String>();
        ByteBuffer buffer = packet.buffer().position(Integer.BYTES);
        for (String name = Message.readString(buffer); !name.isEmpty(); name = Message.readString(buffer)) {
            parameters.put(name.toLowerCase(Locale.ROOT), Message.readString(buffer));
        }
        return parameters;
    }

    private static Message startup(Map<String, String> asked, PostgresLogin login) {
        var settings = new HashMap<>(SESSION_DEFAULTS);
        asked.forEach((name, value) -> {
            if (CLIENT_SETTINGS.contains(name)) {
                settings.put(name, value);
            }
        });
        settings.put(Database.CASE_SENSITIVE, "off");
        settings.put("user", login.user());
        settings.put("database", login.database());
        Message.Builder packet = Message.of(MessageType.UNTYPED).int32(PROTOCOL_3);
        settings.forEach((name, value) -> packet.string(name).string(value));
        return packet.int8(0).build();
    }

    /** Passes on everything before ReadyForQuery, which is the session's to send. */
    private static void relayGreeting(Channel server, Channel client) {
        for (Message message = server.read(); message.type() != Reply.READY; message = server.read()) {
            if (message.type() == Reply.ERROR) {
                throw Reports.read(message);
            }
            String escapes = "standard_conforming_strings";
            boolean aboutEscapes = message.type() == Reply.PARAMETER_STATUS
                    && Message.readString(message.buffer()).equals(escapes);
            // Clients must lex and quote as for Redshift, where a backslash always escapes.
            client.write(
                    aboutEscapes
                            ? Message.of(Reply.PARAMETER_STATUS)
                                    .string(escapes)
                                    .string("off")
                                    .build()
                            : message);
        }
    }
}
