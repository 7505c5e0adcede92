package dev.tapline.testkit.redshift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnloadCommandTest extends RedshiftFixture {
    private final String prefix = UUID.randomUUID() + "/";
    private final String url = "s3://" + BUCKET + "/" + prefix;

    @BeforeEach
    void fill() throws SQLException {
        run("CREATE TABLE t (id int, v varchar(16)); INSERT INTO t VALUES (1, 'a,\"b\"|\\\\'), (2, ''), (3, NULL)");
    }

    @Test
    void csvQuotesOnlyWhatItMustAndNullLooksEmpty() throws SQLException {
        run(unload("SELECT * FROM t ORDER BY id", "CSV HEADER PARALLEL OFF"));
        assertThat(file("000")).isEqualTo("id,v\n1,\"a,\"\"b\"\"|\\\"\n2,\n3,\n");
        assertThat(rows("SELECT pg_last_unload_count()")).containsExactly("3");
    }

    @Test
    void floatsThatAreNotFiniteAreSpelledAsInC() throws SQLException {
        run(unload("SELECT ''NaN''::float8, ''-Infinity''::real, ''NaN''::varchar", "CSV PARALLEL OFF"));
        assertThat(file("000")).isEqualTo("nan,-inf,NaN\n");
    }

    @Test
    void escapeAlsoEscapesTheMarkerWhichSuperIgnores() throws SQLException {
        run(unload(
                "SELECT v, NULL::super, from_hex(''00ff''), true FROM t ORDER BY id",
                "ESCAPE NULL AS '\\\\N' PARALLEL OFF"));
        assertThat(file("000")).isEqualTo("a,\"b\"\\|\\\\|null|00ff|t\n|null|00ff|t\n\\\\N|null|00ff|t\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GZIP", "ZSTD"})
    void copyLoadsWhatTheManifestLists(String compression) throws SQLException, IOException {
        run(unload("SELECT * FROM t", "CSV NULL 'nil' MANIFEST VERBOSE " + compression));
        JsonNode manifest = new ObjectMapper().readTree(file("manifest"));
        assertThat(manifest.path("entries")).hasSize(3);
        assertThat(manifest.at("/meta/record_count").asInt()).isEqualTo(3);

        run("DELETE FROM t; " + copy(url + "manifest", "CSV NULL 'nil' MANIFEST " + compression));
        assertThat(rows("SELECT * FROM t ORDER BY id")).containsExactly("1|a,\"b\"|\\", "2|", "3|<null>");
    }

    @Test
    void copyRefusesZstdThatIsCutShort() {
        byte[] whole = Zstd.compress("4,abc\n".repeat(50).getBytes(UTF_8));
        assertRefused(copy(upload(Arrays.copyOf(whole, whole.length - 3)), "CSV ZSTD"), "Cannot read");
    }

    @Test
    void noRowsWriteNoFiles() throws SQLException {
        run(unload("SELECT * FROM t WHERE id = 0", "MANIFEST"));
        assertThat(s3.keys(BUCKET, prefix)).isEmpty();
    }

    @Test
    void filesAreOverwrittenOnlyOnRequest() throws SQLException {
        run(unload("SELECT * FROM t", ""));
        assertRefused(unload("SELECT * FROM t", ""), "not empty");
        run(unload("SELECT * FROM t", "CLEANPATH PARALLEL OFF"));
        assertThat(s3.keys(BUCKET, prefix)).containsExactly(prefix + "000");
    }

    @ParameterizedTest
    @CsvSource({
        "SELECT * FROM t LIMIT 1, CSV, LIMIT",
        "DELETE FROM t, CSV, syntax error",
        "SELECT * FROM t, CSV ADDQUOTES, conflicting",
        "SELECT * FROM t, MAXFILESIZE 4 MB, between 5 MB",
        "SELECT * FROM t, VERBOSE, syntax error"
    })
    void refusesWhatRedshiftRefuses(String query, String options, String message) {
        assertRefused(unload(query, options), message);
    }

    private String unload(String query, String options) {
        return "UNLOAD ('" + query + "') TO '" + url + "' IAM_ROLE default " + options;
    }

    private String file(String name) {
        return new String(s3.get(BUCKET, prefix + name), UTF_8);
    }
}
