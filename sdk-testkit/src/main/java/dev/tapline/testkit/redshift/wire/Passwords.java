package dev.tapline.testkit.redshift.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.testkit.postgres.internal.PostgresLogin;
import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.wire.MessageType.Reply;
import dev.tapline.testkit.redshift.wire.MessageType.Request;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Both password exchanges. They are separate because servers default to SCRAM, which Redshift's driver lacks. */
final class Passwords {
    private static final int OK = 0;
    private static final int CLEARTEXT = 3;
    private static final int MD5 = 5;
    private static final int SASL = 10;
    private static final int SASL_FINAL = 12;
    private static final Pattern SCRAM_CHALLENGE = Pattern.compile("r=([^,]+),s=([^,]+),i=(\\d+).*");

    private Passwords() {}

    /** Asks the client for its password and refuses all but the owner and the users made by CREATE USER. */
    static void check(Channel client, String user, PostgresLogin owner) throws GeneralSecurityException, SQLException {
        byte[] salt = Arrays.copyOf(UUID.randomUUID().toString().getBytes(UTF_8), 4);
        client.send(Message.of(Reply.AUTHENTICATION).int32(MD5).bytes(salt).build());
        String answer = Message.readString(client.read().buffer());
        Optional<String> verifier = user.equals(owner.user()) ? Optional.of(verifier(owner)) : owner.verifierOf(user);
        if (verifier.isEmpty() || !answer.equals(md5Answer(verifier.get(), salt))) {
            throw new SqlError("28000", "password authentication failed for user \"" + user + "\"");
        }
        client.write(Message.of(Reply.AUTHENTICATION).int32(OK).build());
    }

    /** Answers PostgreSQL's challenges until it accepts the login. */
    static void prove(Channel server, PostgresLogin login) throws GeneralSecurityException {
        while (true) {
            ByteBuffer challenge = challenge(server);
            int method = challenge.getInt();
            switch (method) {
                case OK -> {
                    return;
                }
                case CLEARTEXT ->
                    server.send(Message.of(Request.PASSWORD)
                            .string(login.password())
                            .build());
                case MD5 ->
                    server.send(Message.of(Request.PASSWORD)
                            .string(md5Answer(verifier(login), rest(challenge)))
                            .build());
                case SASL -> scram(server, login.password());
                case SASL_FINAL -> {}
                default -> throw SqlError.standInLimit("PostgreSQL's authentication method " + method);
            }
        }
    }

    private static ByteBuffer challenge(Channel server) {
        Message message = server.read();
        if (message.type() == Reply.ERROR) {
            throw Reports.read(message);
        }
        return message.buffer();
    }

    private static void scram(Channel server, String password) throws GeneralSecurityException {
        String greeting = "n=,r=" + UUID.randomUUID();
        server.send(Message.of(Request.PASSWORD)
                .string("SCRAM-SHA-256")
                .value(("n,," + greeting).getBytes(UTF_8))
                .build());
        String challenge = new String(rest(challenge(server).position(Integer.BYTES)), UTF_8);
        Matcher parts = SCRAM_CHALLENGE.matcher(challenge);
        if (!parts.matches()) {
            throw new SqlError("08P01", "PostgreSQL sent a malformed SCRAM challenge");
        }
        var derivation = new PBEKeySpec(
                password.toCharArray(),
                Base64.getDecoder().decode(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                256);
        byte[] salted = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(derivation)
                .getEncoded();
        byte[] proof = hmac(salted, "Client Key");
        String answer = "c=biws,r=" + parts.group(1);
        byte[] signature =
                hmac(MessageDigest.getInstance("SHA-256").digest(proof), String.join(",", greeting, challenge, answer));
        for (int i = 0; i < proof.length; i++) {
            proof[i] ^= signature[i];
        }
        server.send(new Message(
                Request.PASSWORD, (answer + ",p=" + Base64.getEncoder().encodeToString(proof)).getBytes(UTF_8)));
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(text.getBytes(UTF_8));
    }

    private static String verifier(PostgresLogin login) throws GeneralSecurityException {
        return HexFormat.of()
                .formatHex(MessageDigest.getInstance("MD5").digest((login.password() + login.user()).getBytes(UTF_8)));
    }

    private static String md5Answer(String verifier, byte[] salt) throws GeneralSecurityException {
        MessageDigest md5 = MessageDigest.getInstance("MD5");
        md5.update(verifier.getBytes(UTF_8));
        return "md5" + HexFormat.of().formatHex(md5.digest(salt));
    }

    private static byte[] rest(ByteBuffer buffer) {
        byte[] rest = new byte[buffer.remaining()];
        buffer.get(rest);
        return rest;
    }
}
