package dev.tapline.redshift.internal.dialect;

import static java.util.Objects.requireNonNull;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import dev.tapline.jdbc.internal.write.columns.Coercions;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How COPY is run for a table.
 *
 * @param options the SQL of each option, by its keyword
 * @param timeoutSeconds 0 if only the connection's deadline applies
 */
public record CopyOptions(Map<String, String> options, char delimiter, int timeoutSeconds)
        implements Coercions, Serializable {
    static final CopyOptions DEFAULT =
            new CopyOptions(parse("DATEFORMAT 'auto' TIMEFORMAT 'auto' COMPUPDATE OFF STATUPDATE OFF"), ',', 0);

    private static final int INT64_PRECISION = 19;
    private static final Map<SqlType.Family, String> FORMATS =
            Map.of(SqlType.Family.DATE, "DATEFORMAT", SqlType.Family.TIMESTAMP, "TIMEFORMAT");

    /** Those that leave the staged format and the number of rows alone. */
    private static final class Allowed {
        static final String TEXT = "(?:\\s+AS)?\\s+'[^'\\\\]*'";
        static final Pattern OPTION = Pattern.compile(
                "\\G\\s*((?:EMPTYASNULL|BLANKSASNULL|TRIMBLANKS|TRUNCATECOLUMNS|ROUNDEC|ACCEPTANYDATE|EXPLICIT_IDS"
                        + "|FILLRECORD|ACCEPTINVCHARS(?:" + TEXT + ")?|(?:DATE|TIME)FORMAT" + TEXT + "|COMPROWS\\s+\\d+"
                        + "|(?:COMP|STAT)UPDATE(?:\\s+(?:PRESET|ON|OFF|TRUE|FALSE))?))(?=\\s|$)",
                Pattern.CASE_INSENSITIVE);
    }

    static CopyOptions read(Settings settings, CopyOptions inherited) {
        Map<String, String> options = new LinkedHashMap<>(inherited.options);
        try {
            options.putAll(parse(String.join(" ", settings.texts("copy_options"))));
        } catch (ConfigException e) {
            settings.problem("copy_options", String.valueOf(e.getMessage()));
        }
        return new CopyOptions(
                options,
                settings.parsed(
                                "field_delimiter",
                                "a tab or one ASCII sign other than \" \\ + - . :",
                                CopyOptions::delimiter)
                        .orElse(inherited.delimiter),
                settings.integer("copy_timeout_seconds", 1, 7 * 24 * 3600, inherited.timeoutSeconds));
    }

    private boolean has(String keyword) {
        return options.containsKey(keyword);
    }

    @Override
    public boolean cutsText() {
        return has("TRUNCATECOLUMNS");
    }

    @Override
    public boolean trimsText() {
        return has("TRIMBLANKS");
    }

    @Override
    public boolean roundsDecimals() {
        return has("ROUNDEC");
    }

    @Override
    public boolean loadsAsNull(String text) {
        return (text.isEmpty() && has("EMPTYASNULL")) || (text.isBlank() && has("BLANKSASNULL"));
    }

    /** Redshift caps precision 19 at 64 bits. */
    @Override
    public boolean mayOverflow(SqlType column) {
        return column.family() == SqlType.Family.DECIMAL && column.size() == INT64_PRECISION;
    }

    @Override
    public boolean overflows(SqlType column, Object value) {
        return mayOverflow(column)
                && new BigDecimal(Values.text(value))
                                .movePointRight(column.scale())
                                .toBigInteger()
                                .bitLength()
                        >= Long.SIZE;
    }

    @Override
    public boolean hasOwnFormat(SqlType.Family family) {
        String keyword = FORMATS.get(family);
        return keyword != null && !options.getOrDefault(keyword, "").endsWith("'auto'");
    }

    /** Returns these options with the default format for a family, under which COPY reads ISO 8601. */
    public CopyOptions withoutOwnFormat(SqlType.Family family) {
        String keyword = requireNonNull(FORMATS.get(family));
        Map<String, String> changed = new LinkedHashMap<>(options);
        changed.put(keyword, keyword + " 'auto'");
        return new CopyOptions(changed, delimiter, timeoutSeconds);
    }

    public String sql() {
        return String.join(" ", options.values());
    }

    private static Map<String, String> parse(String text) {
        Map<String, String> options = new LinkedHashMap<>();
        Matcher option = Allowed.OPTION.matcher(text);
        int end = 0;
        for (; option.find(); end = option.end()) {
            options.put(keyword(option.group(1)), option.group(1));
        }
        if (!text.substring(end).isBlank()) {
            throw new ConfigException("cannot have " + keyword(text.substring(end)) + ". Tapline sets the files' format"
                    + " and the credentials, and loads every staged row; to skip bad records, use Sync.onBadRecord.");
        }
        return options;
    }

    private static String keyword(String option) {
        return option.strip().split("[\\s']", 2)[0].toUpperCase(Locale.ROOT);
    }

    // Numbers and times are staged without quotes, so the separator cannot be one of their characters.
    private static @Nullable Character delimiter(Json setting) {
        String text = setting.asText().replace("\\t", "\t");
        return text.matches("[\\t\\p{Punct}&&[^\"\\\\+.:-]]") ? text.charAt(0) : null;
    }
}
