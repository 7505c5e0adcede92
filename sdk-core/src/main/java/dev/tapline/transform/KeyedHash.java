package dev.tapline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.internal.Values;
import java.math.BigDecimal;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The HMAC-SHA256 of a value's text. Not thread-safe. */
final class KeyedHash implements UnaryOperator<Object> {
    private static final String ALGORITHM = "HmacSHA256";

    private final Mac mac;

    KeyedHash(String secret) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + ALGORITHM, e);
        }
    }

    @Override
    public Object apply(Object value) {
        // So that 5 still hashes the same after its column has widened and it arrives as 5.00.
        Object canonical = value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
        return HexFormat.of().formatHex(mac.doFinal(Values.text(canonical).getBytes(UTF_8)));
    }
}
