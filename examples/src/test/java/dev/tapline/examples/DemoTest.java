package dev.tapline.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class DemoTest {
    @Test
    void syncsTheSamplesAndThenOnlyWhatIsNew() throws Exception {
        String output = demo();

        assertThat(output.substring(0, output.indexOf("Second sync")))
                .contains("7 rows written")
                .containsPattern("Müller & Söhne, GmbH +DE +01067 +2 +104.99");
        assertThat(output.substring(output.indexOf("Second sync")))
                .containsPattern("customers( +0){7}\n")
                .containsPattern("orders +2 +2 +0 +2 +0 +0 +\\d+ +s3://drops/orders/orders-february.csv\n")
                .containsPattern("Dune Freight +NA +10005 +2 +430.75");
        String last =
                output.substring(output.indexOf("only the new rows move"), output.indexOf("PostgreSQL to Redshift"));
        assertThat(last)
                .contains("2 rows written")
                .containsPattern("1771052827 +1006 +2026-02-14 07:07:07.000000 +42.10* +0\n");
        assertThat(List.of("1001", "1002", "1003", "1004", "1005", "1006"))
                .allSatisfy(order -> assertThat(last).containsOnlyOnce(" " + order + " "));
        assertThat(output.substring(output.indexOf("only that one moves")))
                .containsPattern("\\b1 rows? written")
                .containsPattern("1002 +\\S+ +delivered +0.75\n")
                .containsOnlyOnce("1003");
    }

    @Test
    @EnabledIfSystemProperty(named = "tapline.corpus", matches = ".+")
    void loadsRealFilesWhole() throws Exception {
        String output = demo(
                System.getProperty("tapline.corpus") + "/real",
                "SELECT iso3166_1_alpha_2, (SELECT COUNT(body_mass_g_) FROM penguins_raw),"
                        + " (SELECT SUM(body_mass_g_) FROM penguins_raw)"
                        + " FROM country_codes WHERE official_name_en = 'Namibia'");

        assertThat(output)
                .containsPattern("airport_frequencies +6 +30340\n")
                .containsPattern("country_codes +56 +249\n")
                .containsPattern("penguins_raw +17 +344\n")
                .containsPattern("\nNA +342 +1437000\n");
    }

    private static String demo(String... arguments) throws Exception {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Demo.run(List.of(arguments), new PrintStream(output, true, UTF_8));
        return output.toString(UTF_8).replace("\r\n", "\n");
    }
}
