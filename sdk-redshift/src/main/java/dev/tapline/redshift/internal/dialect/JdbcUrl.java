package dev.tapline.redshift.internal.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC URL, split so that its parameters, which may be secret, never travel or print with its address.
 *
 * @param server a host and port or, for an IAM login, a cluster and region
 * @param parameters by lower-case name, since the driver ignores case
 */
record JdbcUrl(boolean iam, String server, String database, Map<String, String> parameters) implements Serializable {
    private static final Pattern FORM =
            Pattern.compile("jdbc:(?:redshift(:iam)?|postgresql)://([\\w.:\\[\\]-]+)/([^?;&=]+)(?:[?;](.*))?");
    private static final Pattern CLUSTER_AND_REGION = Pattern.compile("[\\w-]+:[a-zA-Z][\\w-]*");

    /** Returns null, or throws {@link IllegalArgumentException}, if the text is no such URL. */
    static @Nullable JdbcUrl parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return null;
        }
        Map<String, String> parameters = new HashMap<>();
        for (String parameter : Objects.requireNonNullElse(parts.group(4), "").split("[;&]", -1)) {
            String[] pair = parameter.split("=", 2);
            String value = pair.length == 1 ? "true" : URLDecoder.decode(pair[1], UTF_8);
            // Redshift's driver cannot use the classes of PostgreSQL's.
            if (!parameter.isEmpty() && !value.startsWith("org.postgresql.")) {
                String name = pair[0].toLowerCase(Locale.ROOT);
                parameters.put(name.equals("uid") ? "user" : name.equals("pwd") ? "password" : name, value);
            }
        }
        return new JdbcUrl(
                parts.group(1) != null,
                parts.group(2),
                URLDecoder.decode(parts.group(3), UTF_8),
                Map.copyOf(parameters));
    }

    Optional<String> parameter(String name) {
        return Optional.ofNullable(parameters.get(name));
    }

    /** Returns the URL for Redshift's driver, without parameters. */
    String address() {
        return "jdbc:redshift:" + (iam ? "iam:" : "") + "//" + server + "/" + URLEncoder.encode(database, UTF_8);
    }

    /** The driver takes the cluster or workgroup from the host's name, wrongly for a VPC endpoint, unless its URL names them. */
    String forDriver() {
        StringJoiner names = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String name : List.of("clusterid", "serverlessworkgroup")) {
            parameter(name).ifPresent(value -> names.add(name + "=" + URLEncoder.encode(value, UTF_8)));
        }
        return address() + names;
    }

    /** Says whether the server is given as a cluster and region. */
    boolean lacksHost() {
        return iam && CLUSTER_AND_REGION.matcher(server).matches();
    }

    @Override
    public String toString() {
        return server + "/" + database;
    }
}
