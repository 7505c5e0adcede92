package dev.tapline.files.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.files.internal.cells.PlainSpelling;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.io.input.ProxyReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the records that are cut from bytes equal to those that commons-csv cuts from the decoded text. */
class ByteScannerTest {
    private static final List<String> PLAIN = List.of(
            "",
            "1",
            "-12.50",
            "word",
            "two words ",
            " ",
            "é",
            "😀 x",
            "\"\"",
            "\"a,b\"",
            "\"a\nb\"",
            "\"a\r\nb\rc\"",
            "\"a\rb\nc\r\nd\ne\r\"\"\n\"",
            "\"\"\"é\"\"!\"",
            "5\"pipe",
            "\\",
            "\u0000",
            "\ufeff",
            "x".repeat(1_500));
    private static final List<String> ODD = List.of(
            "\"",
            "\"open",
            "\"\"\"\"",
            "5\"",
            "\"say \"\"é\"\"\"",
            "\"a\"b",
            "\"a\" ",
            "\"a\"\t",
            "\"a\"b\"",
            "6\"Mug, blue\"",
            " \"a,b\"",
            "\ufffd",
            "\"a\"\u00a0",
            "y".repeat(70_000),
            "\"" + "z\n".repeat(40_000) + "\"");
    private static final List<String> ENDS = List.of("\n", "\n", "\r\n", "\r\n", "\r", "\n\n");

    private record Cut(List<String> records, long digest, int fromBytes) {}

    @ParameterizedTest
    @ValueSource(chars = {',', '\t', ' '})
    void cutsAsTheParserOfTextDoes(char delimiter) throws IOException {
        int fromBytes = 0;
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            byte[] file = file(random, delimiter).getBytes(UTF_8);
            if (seed % 4 == 0) {
                file[random.nextInt(file.length)] = (byte) (seed % 8 == 0 ? 0xff : 0xe9);
            }
            int piece = seed % 3 == 0 ? 100 + random.nextInt(9_000) : 1 << 17;

            Cut fast = cut(decoder(file, piece), delimiter);
            Cut reference = cut(new ProxyReader(decoder(file, piece)) {}, delimiter);

            assertThat(reference.fromBytes()).isZero();
            assertThat(fast.records()).as("seed %d", seed).isEqualTo(reference.records());
            assertThat(fast.digest()).as("seed %d", seed).isEqualTo(reference.digest());
            fromBytes += fast.fromBytes();
        }
        assertThat(fromBytes).isGreaterThan(10_000);
    }

    @Test
    void judgesTheQuotesOfARecordByItsOwnTextAlone() throws IOException {
        String quoted = "\"6\"\"Mug\",\"blue\"\"\"\n";
        String runTogether = "6\"Mug,blue\"";

        List<String> records = cut(new StringReader(quoted + runTogether + "\n" + runTogether), ',')
                .records();

        assertThat(records)
                .extracting(record -> record.contains("a separator seems to be missing"))
                .containsExactly(false, true, true);
    }

    private static Reader decoder(byte[] file, int piece) {
        return new StrictDecoder(new ByteArrayInputStream(file), UTF_8, piece);
    }

    private static String file(Random random, char delimiter) {
        StringBuilder text = new StringBuilder();
        int oddOneIn = 200 + random.nextInt(10_000);
        for (int row = 100 + random.nextInt(2_500); row > 0; row--) {
            for (int cell = random.nextInt(5); cell >= 0; cell--) {
                List<String> kinds = random.nextInt(oddOneIn) == 0 ? ODD : PLAIN;
                String value = kinds.get(random.nextInt(kinds.size())).replace(',', delimiter);
                text.append(value).append(cell > 0 ? delimiter : ENDS.get(random.nextInt(ENDS.size())));
            }
        }
        return text.substring(0, text.length() - random.nextInt(3));
    }

    private static Cut cut(Reader source, char delimiter) throws IOException {
        CsvOptions options = new CsvOptions("", '"', CsvOptions.NONE, CsvOptions.NONE, 0, List.of(), -1, false, "");
        CsvScanner scanner = new CsvScanner(new TextWindow(source), 1, options, delimiter, false);
        List<String> records = new ArrayList<>();
        RowDigest digest = new RowDigest();
        int fromBytes = 0;
        try {
            for (Line line = scanner.next(); line != null; line = scanner.next()) {
                List<Json> cells = IntStream.range(0, line.width())
                        .mapToObj(line::cell)
                        .map(Json::of)
                        .toList();
                records.add(List.of(line.number, line.fault, scanner.wasMended(), line.extent(), cells)
                        .toString());
                digest.add(line);
                fromBytes +=
                        line.readBytes(0, PlainSpelling.TEXT, new ColumnVector(Column.of("", Type.TEXT), 1), 0) ? 1 : 0;
            }
        } catch (TextWindow.NotText e) {
            // The parser of text reads ahead, so the two may stop at different records before the same line.
            return new Cut(List.of("not text in line " + e.line), 0, fromBytes);
        }
        return new Cut(records, digest.value(), fromBytes);
    }
}
