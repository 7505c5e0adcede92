package dev.tapline.export;

import java.io.Serializable;

/**
 * How rows are written as files.
 *
 * @param name {@code jsonl}, {@code csv} or that of a format that a module adds. Building a config throws {@code ConfigException} for any other.
 * @param defuseFormulas whether CSV text that a spreadsheet would run as a formula gets an apostrophe in front
 */
public record FileFormat(String name, Compression compression, boolean defuseFormulas) implements Serializable {

    /** The kinds of compression. */
    public enum Compression {
        NONE,
        GZIP,
        /** Only for Parquet. */
        ZSTD,
        /** Only for Parquet. */
        SNAPPY
    }

    /** Returns JSON Lines, without compression. */
    public static FileFormat jsonLines() {
        return new FileFormat("jsonl", Compression.NONE, false);
    }

    /** Returns exact CSV for programs to read, without compression. */
    public static FileFormat csv() {
        return new FileFormat("csv", Compression.NONE, false);
    }

    /** Returns CSV in which no text can be run as a formula. */
    public static FileFormat csvForSpreadsheets() {
        return new FileFormat("csv", Compression.NONE, true);
    }

    /** Returns Parquet compressed by zstd. It needs {@code dev.tapline:tapline-parquet} on the class path. */
    public static FileFormat parquet() {
        return named("parquet");
    }

    /** Returns a format by its name. Parquet is compressed by zstd, and any other not at all. */
    public static FileFormat named(String name) {
        return new FileFormat(name, name.equals("parquet") ? Compression.ZSTD : Compression.NONE, false);
    }

    /** Returns this format with each file, or in Parquet each page, compressed by gzip. */
    public FileFormat gzipped() {
        return new FileFormat(name, Compression.GZIP, defuseFormulas);
    }
}
