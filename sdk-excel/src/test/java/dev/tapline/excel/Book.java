package dev.tapline.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a workbook's XML by hand, since no one library writes the forms that all the others do. */
final class Book {
    private static final String MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
    private static final String RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    private final Map<String, String> sheets = new LinkedHashMap<>();
    private final List<String> texts = new ArrayList<>();
    private final List<String> formats = new ArrayList<>(List.of("0"));
    private UnaryOperator<String> edit = UnaryOperator.identity();

    /** A cell as XML, from its attributes on. */
    record Raw(String attributes, String content) {}

    /** A number with a format, which is a code or the number of a built-in one. */
    record Styled(String number, String format) {}

    static Book of(Object[]... rows) {
        return new Book().sheet("Data", rows);
    }

    static Object[] row(Object... cells) {
        return cells;
    }

    Book sheet(String name, Object[]... rows) {
        StringBuilder xml = new StringBuilder();
        for (int r = 1; r <= rows.length; r++) {
            xml.append("<row r=\"" + r + "\">");
            for (int c = 0; c < rows[r - 1].length; c++) {
                if (rows[r - 1][c] != null) {
                    Raw cell = raw(rows[r - 1][c]);
                    xml.append("<c r=\"" + (char) ('A' + c) + r + "\" " + cell.attributes() + ">" + cell.content()
                            + "</c>");
                }
            }
            xml.append("</row>");
        }
        sheets.put(name, xml.toString());
        return this;
    }

    /** Replaces a text in every part. */
    Book replacing(String text, String other) {
        UnaryOperator<String> before = edit;
        edit = xml -> before.apply(xml).replace(text, other);
        return this;
    }

    byte[] bytes() throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        String type = "ContentType=\"application/vnd.openxmlformats-officedocument.spreadsheetml.";
        boolean styled = formats.size() > 1;
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName=\"/xl/workbook.xml\" " + type + "sheet.main+xml\"/>"
                        + "<Override PartName=\"/xl/texts.xml\" " + type + "sharedStrings+xml\"/>"
                        + (styled ? "<Override PartName=\"/xl/styles.xml\" " + type + "styles+xml\"/>" : "")
                        + "</Types>");
        List<String> names = List.copyOf(sheets.keySet());
        parts.put(
                "xl/workbook.xml",
                "<workbook xmlns=\"" + MAIN + "\" xmlns:r=\"" + RELATIONS + "\"><workbookPr/><sheets>"
                        + each(names, i -> "<sheet name=\"" + names.get(i) + "\" r:id=\"r" + i + "\"/>")
                        + "</sheets></workbook>");
        parts.put(
                "xl/_rels/workbook.xml.rels",
                "<Relationships>" + each(names, i -> "<Relationship Id=\"r" + i + "\" Target=\"s" + i + ".xml\"/>")
                        + "</Relationships>");
        names.forEach(name -> parts.put(
                "xl/s" + names.indexOf(name) + ".xml",
                "<worksheet xmlns=\"" + MAIN + "\"><sheetData>" + sheets.get(name) + "</sheetData></worksheet>"));
        parts.put("xl/texts.xml", "<sst>" + each(texts, i -> "<si><t>" + texts.get(i) + "</t></si>") + "</sst>");
        if (styled) {
            parts.put(
                    "xl/styles.xml",
                    "<styleSheet><numFmts>"
                            + each(
                                    formats,
                                    i -> "<numFmt numFmtId=\"" + (200 + i) + "\" formatCode='" + formats.get(i) + "'/>")
                            + "</numFmts><cellXfs>"
                            + each(
                                    formats,
                                    i -> "<xf numFmtId=\""
                                            + (formats.get(i).matches("0|[1-9]\\d?") ? formats.get(i) : 200 + i)
                                            + "\"/>")
                            + "</cellXfs></styleSheet>");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(edit.apply(part.getValue()).getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private Raw raw(Object cell) {
        if (cell instanceof String text) {
            return new Raw("t=\"s\"", "<v>" + numberOf(texts, text) + "</v>");
        } else if (cell instanceof Boolean flag) {
            return new Raw("t=\"b\"", flag ? "<v>1</v>" : "<v>0</v>");
        } else if (cell instanceof Styled styled) {
            return new Raw("s=\"" + numberOf(formats, styled.format()) + "\"", "<v>" + styled.number() + "</v>");
        }
        return cell instanceof Raw raw ? raw : new Raw("", "<v>" + cell + "</v>");
    }

    private static int numberOf(List<String> known, String item) {
        if (!known.contains(item)) {
            known.add(item);
        }
        return known.indexOf(item);
    }

    private static String each(List<String> items, IntFunction<String> xml) {
        return IntStream.range(0, items.size()).mapToObj(xml).collect(Collectors.joining());
    }
}
