package dev.tapline.files.internal.format;

import java.util.function.Predicate;

/**
 * What a format is told of the table.
 *
 * @param naming makes the columns' names from those in the file
 * @param wanted tests a column's name. A format may leave the cells of the others null, and so never fetch them.
 */
public record ReadOptions(CsvOptions csv, ColumnNaming naming, Predicate<String> wanted) {}
