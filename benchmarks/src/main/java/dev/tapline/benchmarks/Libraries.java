package dev.tapline.benchmarks;

import java.io.File;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a measured process has on its class path: the jars that a user of that connector gets, and no stand-in's. */
enum Libraries {
    CORE,
    DUCKDB("org/duckdb/"),
    PARQUET(
            "tapline-parquet-",
            "org/apache/parquet/",
            "org/apache/hadoop/",
            "io/airlift/",
            "com/github/luben/",
            "org/locationtech/"),
    POSTGRES("tapline-jdbc-", "tapline-postgres-", "org/postgresql/", "com/zaxxer/"),
    JACKSON("com/fasterxml/jackson/core/"),
    VALIDATOR("com/fasterxml/jackson/", "com/networknt/", "com/ethlo/"),
    TREASURE_DATA("tapline-td-", "org/msgpack/", "org/embulk/", "org/apache/httpcomponents/"),
    REDSHIFT(
            "tapline-jdbc-",
            "tapline-redshift-",
            "tapline-s3-",
            "com/amazon/",
            "com/zaxxer/",
            "software/amazon/",
            "org/reactivestreams/",
            "org/apache/httpcomponents/"),
    POSTGRES_AND_PARQUET(POSTGRES.pathParts, PARQUET.pathParts),
    REDSHIFT_AND_PARQUET(REDSHIFT.pathParts, PARQUET.pathParts);

    private static final List<String> OF_CORE = List.of(
            "tapline-core-",
            "com/fasterxml/jackson/core/jackson-core/",
            "io/deephaven/",
            "io/github/resilience4j/",
            "org/apache/commons/",
            "commons-io/",
            "commons-codec/",
            "org/slf4j/");

    private final String pathParts;

    Libraries(String... pathParts) {
        this.pathParts = String.join("|", pathParts);
    }

    /** Returns the class path of those jars that belong, as their paths in a Maven repository show. */
    String among(List<String> jars) {
        Pattern wanted = Pattern.compile(String.join("|", OF_CORE) + (pathParts.isEmpty() ? "" : "|" + pathParts));
        return jars.stream()
                .filter(jar -> wanted.matcher(jar.replace('\\', '/')).find())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
