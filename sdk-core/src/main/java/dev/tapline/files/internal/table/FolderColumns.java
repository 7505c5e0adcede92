package dev.tapline.files.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Type;
import dev.tapline.data.internal.Times;
import dev.tapline.files.internal.format.InputFormats;
import dev.tapline.files.internal.infer.CodeNames;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns that folders such as {@code day=2024-01-31/} give to the files below them, in Hive's spelling. */
public final class FolderColumns {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");
    private static final Pattern PADDED = Pattern.compile("0\\d");

    /** Which of a table's files get such columns. */
    public enum Files {
        NONE,
        /** Their writers leave a folder's column out of the file, where a text file's folder is often only its place. */
        COLUMNAR,
        ALL
    }

    private FolderColumns() {}

    /** Says whether a file has folders that give it columns. */
    public static boolean applyTo(TableConfig table, String key) {
        return key.indexOf('=') >= 0
                && switch (table.folderColumns()) {
                    case NONE -> false;
                    case ALL -> true;
                    case COLUMNAR ->
                        InputFormats.columnar(InputFormats.ARCHIVE.matcher(key).replaceFirst(""), table.format())
                                .isPresent();
                };
    }

    /** Says whether a value is null unless its column is text. DuckDB's older releases write a null as {@code NULL}. */
    public static boolean mayBeNull(String value) {
        return value.isEmpty() || value.equals("NULL");
    }

    /** Returns the values that a key's folders give, by the table's name for each column. Empty stands for null. */
    public static Map<String, Optional<String>> of(TableConfig table, String key) {
        Map<String, Optional<String>> values = new LinkedHashMap<>();
        if (applyTo(table, key)) {
            of(key).forEach((name, value) -> values.put(table.naming().of(name), value));
            values.remove("");
        }
        return values;
    }

    /** Returns the same under the folders' own names. */
    public static Map<String, Optional<String>> of(String key) {
        if (key.indexOf('=') < 0) {
            return Map.of();
        }
        Map<String, Optional<String>> values = new LinkedHashMap<>();
        for (String folder : key.substring(0, key.lastIndexOf('/') + 1).split("/", -1)) {
            int sign = folder.indexOf('=');
            if (sign > 0) {
                String value = folder.substring(sign + 1);
                values.put(
                        unescape(folder.substring(0, sign)),
                        value.equals(NULL) ? Optional.empty() : Optional.of(unescape(value)));
            }
        }
        return values;
    }

    /** Returns a type other than text only for a value that it writes in the same way, and never for a column of codes. */
    public static Type typeOf(String column, String value) {
        if (INTEGER.matcher(value).matches() && !CodeNames.includes(column)) {
            return Type.INTEGER;
        } else if (value.equals("true") || value.equals("false")) {
            return Type.BOOLEAN;
        }
        return Times.date(value) != null ? Type.DATE : Type.TEXT;
    }

    /** Says whether a column that was not declared can take a value: {@code month=01} may follow {@code month=12}. */
    public static boolean suits(Type type, String column, String value) {
        return type.kind() != Type.Kind.INTEGER
                || typeOf(column, value).equals(Type.INTEGER)
                || PADDED.matcher(value).matches();
    }

    /** Leaves as they are escapes that are not UTF-8, since their signs may be meant as such. */
    private static String unescape(String text) {
        return ESCAPES.matcher(text).replaceAll(found -> {
            byte[] bytes = HexFormat.of().withPrefix("%").parseHex(found.group());
            String decoded = new String(bytes, UTF_8);
            return Matcher.quoteReplacement(Arrays.equals(decoded.getBytes(UTF_8), bytes) ? decoded : found.group());
        });
    }
}
