package dev.tapline.td.internal.encode;

import dev.tapline.data.Json;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The types in which one writer packed its columns, leaving out those that held only nulls. Writers on several machines
 * cannot agree on a new column's type beforehand, so each says what it did, and the load is checked against that.
 *
 * @param positions the schema's columns by type, as bits, because a pending commit may hold thousands of these
 */
public record SentTypes(Map<TdType, BitSet> positions) {

    public static SentTypes of(Iterable<Field> fields) {
        Map<TdType, BitSet> positions = new LinkedHashMap<>();
        fields.forEach(field ->
                positions.computeIfAbsent(field.type, type -> new BitSet()).set(field.position));
        return new SentTypes(positions);
    }

    public static SentTypes fromJson(Json.Obj json) {
        Map<TdType, BitSet> positions = new LinkedHashMap<>();
        json.members()
                .forEach((type, bits) -> positions.put(
                        TdType.parse(type), BitSet.valueOf(HexFormat.of().parseHex(bits.asText()))));
        return new SentTypes(positions);
    }

    public Optional<TdType> typeOf(Field field) {
        return positions.entrySet().stream()
                .filter(entry -> entry.getValue().get(field.position))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    public Json toJson() {
        Map<String, String> json = new LinkedHashMap<>();
        positions.forEach(
                (type, bits) -> json.put(type.toString(), HexFormat.of().formatHex(bits.toByteArray())));
        return Json.of(json);
    }
}
