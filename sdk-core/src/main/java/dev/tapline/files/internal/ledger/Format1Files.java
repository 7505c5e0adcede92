package dev.tapline.files.internal.ledger;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.files.internal.store.KeyFilter;
import dev.tapline.files.internal.table.TableConfig;
import dev.tapline.internal.text.Digests;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files of a ledger in format 1 that no listing has shown since. Each is a digest of 22 characters of its key, ETag and
 * size, of which the first 8 stand for the key alone. They are grouped by the search that found them.
 */
public final class Format1Files {
    private static final int KEY_LENGTH = 8;
    private static final int DIGEST_LENGTH = 22;

    private final Map<String, Map<String, Set<String>>> versionsBySearchAndKey = new LinkedHashMap<>();

    Format1Files(Json.Obj stored) {
        stored.members().forEach((search, packed) -> versionsBySearchAndKey.put(search, unpack(packed.asText())));
    }

    static String keyDigest(String key) {
        return base64(KEY_LENGTH, key);
    }

    static String versionDigest(String key, String etag, long size) {
        return base64(DIGEST_LENGTH - KEY_LENGTH, key, etag, Long.toString(size));
    }

    long count() {
        return versionsBySearchAndKey.values().stream()
                .flatMap(keys -> keys.keySet().stream())
                .distinct()
                .count();
    }

    public boolean isEmpty() {
        return versionsBySearchAndKey.values().stream().allMatch(Map::isEmpty);
    }

    /** Returns the versions of a key that were loaded. Those of the table's present search are the latest, if it has any. */
    Set<String> versions(TableConfig table, String key) {
        KeyFilter filter = table.filter();
        String search = Digests.hex(8, table.location(), filter.prefix(), filter.text(), filter.regex(), filter.glob());
        String digest = keyDigest(key);
        Set<String> latest =
                versionsBySearchAndKey.getOrDefault(search, Map.of()).get(digest);
        return latest != null
                ? latest
                : versionsBySearchAndKey.values().stream()
                        .flatMap(versions -> versions.getOrDefault(digest, Set.of()).stream())
                        .collect(Collectors.toSet());
    }

    void forget(Collection<String> keyDigests) {
        versionsBySearchAndKey.values().forEach(versions -> keyDigests.forEach(versions::remove));
    }

    Json toJson() {
        Map<String, StringBuilder> packed = new LinkedHashMap<>();
        versionsBySearchAndKey.forEach((search, versionsByKey) -> versionsByKey.forEach(
                (key, versions) -> versions.forEach(version -> packed.computeIfAbsent(search, id -> new StringBuilder())
                        .append(key)
                        .append(version))));
        return Json.of(packed);
    }

    private static String base64(int length, String... parts) {
        return Base64.getUrlEncoder().encodeToString(Digests.of(parts)).substring(0, length);
    }

    private static Map<String, Set<String>> unpack(String text) {
        if (text.length() % DIGEST_LENGTH != 0) {
            throw new DataException("its list of files is cut short");
        }
        Map<String, Set<String>> versions = new LinkedHashMap<>();
        for (int start = 0; start < text.length(); start += DIGEST_LENGTH) {
            versions.computeIfAbsent(text.substring(start, start + KEY_LENGTH), key -> new LinkedHashSet<>())
                    .add(text.substring(start + KEY_LENGTH, start + DIGEST_LENGTH));
        }
        return versions;
    }
}
