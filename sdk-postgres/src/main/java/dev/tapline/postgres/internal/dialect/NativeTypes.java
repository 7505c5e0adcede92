package dev.tapline.postgres.internal.dialect;

import dev.tapline.data.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The types that Tapline has none for and that every server has, so that a copy of a table can keep them. An enum or a
 * composite belongs to one database, the text of money to its locale, and xml to some builds.
 */
public final class NativeTypes {
    // Without a size, bit and character would hold one. So each goes by the name of its like that holds any number.
    private static final Map<String, String> KEPT = names("""
            json, interval, time with time zone=timetz, inet, cidr, macaddr, macaddr8, bit varying=varbit=bit,
            tsvector, tsquery, jsonpath, pg_lsn, point, line, lseg, path, polygon, circle,
            int4range, int8range, numrange, daterange, tsrange, tstzrange,
            int4multirange, int8multirange, nummultirange, datemultirange, tsmultirange, tstzmultirange""");
    private static final Map<String, String> OTHER_ITEMS = names("""
            boolean=bool, smallint=int2, integer=int4, bigint=int8, numeric, real=float4, double precision=float8,
            text, character varying=varchar, bpchar=character, uuid, bytea, jsonb, date, time without time zone=time,
            timestamp without time zone=timestamp, timestamp with time zone=timestamptz""");

    private NativeTypes() {}

    /** Returns the native type of a column that is no array, or nothing. Takes the catalog's name or the driver's. */
    public static String of(String type) {
        return KEPT.getOrDefault(type, "");
    }

    public static String arrayOf(String item) {
        return KEPT.getOrDefault(item, OTHER_ITEMS.getOrDefault(item, "text")) + "[]";
    }

    /** Returns a name only if it is one of these and suits the values, since any tap's schema may give one. */
    public static Optional<String> known(String name, Type values) {
        boolean isArray = name.endsWith("[]");
        String own = isArray ? arrayOf(name.substring(0, name.length() - 2)) : of(name);
        Type expected = isArray || name.equals("json") ? Type.JSON : Type.TEXT;
        return Optional.of(name).filter(any -> !name.isEmpty() && name.equals(own) && values.equals(expected));
    }

    /** Maps each name, and the others that follow it after equals signs, to that name. */
    private static Map<String, String> names(String list) {
        Map<String, String> names = new HashMap<>();
        for (String entry : list.split(",\\s+", -1)) {
            String[] spellings = entry.split("=", -1);
            for (String spelling : spellings) {
                names.put(spelling, spellings[0]);
            }
        }
        return Map.copyOf(names);
    }
}
