package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Row;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(named = "tapline.corpus", matches = ".+")
class RealFilesTest extends FolderFixture {
    @Test
    void countryCodesKeepTheirZerosScriptsAndNamibia() throws IOException {
        load("country-codes.csv", 249, 56);

        assertThat(column("iso3166_1_alpha_2")).contains("NA").doesNotContainNull();
        assertThat(column("continent")).contains("NA");
        assertThat(column("official_name_cn")).contains("纳米比亚");
        assertThat(column("iso4217_currency_numeric_code")).contains("008");
    }

    @Test
    void penguinsHaveNumbersWithGaps() throws IOException {
        load("penguins_raw.csv", 344, 17);

        assertThat(column("body_mass_g_")).startsWith(3750L, 3800L, 3250L, null);
        assertThat(column("culmen_length_mm_")).startsWith(new BigDecimal("39.1"));
        assertThat(column("date_egg")).startsWith(LocalDate.of(2007, 11, 11));
    }

    @Test
    void airportFrequenciesAreExactDecimals() throws IOException {
        load("airport-frequencies.csv", 30_340, 6);

        assertThat(column("frequency_mhz")).hasOnlyElementsOfType(BigDecimal.class);
    }

    /** Loads a file, and compares every cell with what a plain parser finds there. */
    private void load(String name, int rows, int columns) throws IOException {
        Path file = write(name, Files.readAllBytes(Path.of(System.getProperty("tapline.corpus"), "real", name)));
        sync().run();
        List<Row> loaded = target.rows("t");
        List<CSVRecord> plain =
                CSVParser.parse(Files.readString(file), CSVFormat.RFC4180).getRecords();

        assertThat(loaded).hasSize(rows).allMatch(row -> row.schema().columns().size() == columns);
        for (int r = 0; r < rows; r++) {
            for (int c = 0; c < columns; c++) {
                Object value = loaded.get(r).get(c);
                String cell = plain.get(r + 1).get(c);
                boolean isText = loaded.get(r).schema().columns().get(c).type().equals(Type.TEXT);
                String expected = isText ? cell : cell.strip().replaceAll("^(NA|\u00a0)$", "");
                assertThat(value == null ? "" : Values.text(value)).isEqualTo(expected);
            }
        }
    }
}
