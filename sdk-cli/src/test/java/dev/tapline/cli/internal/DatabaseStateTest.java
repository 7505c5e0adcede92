package dev.tapline.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.testkit.postgres.LocalPostgres;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A state of type {@code jdbc}, with the connectors of both PostgreSQL and Redshift on the class path. */
class DatabaseStateTest extends CommandFixture {
    private static final String FILES = """
            tap: { type: files, config: { tables: { people: { path: in } } } }
            target: { type: files, config: { path: out } }
            retry: { max_attempts: 1 }
            """;

    @RegisterExtension
    static final LocalPostgres postgres = LocalPostgres.start();

    @RegisterExtension
    static final LocalS3 s3 = LocalS3.start();

    @RegisterExtension
    static final LocalRedshift redshift = LocalRedshift.start(s3);

    @ParameterizedTest
    @ValueSource(strings = {"", ", dialect: postgres"})
    void isKeptInPostgres(String more) {
        config("db.json", postgres.settings(), "'default_target_schema':'x'");
        assertResumes("config: db.json" + more);
    }

    @Test
    void isKeptInPostgresByAUrl() {
        assertResumes("jdbc_url: '%s', user: %s, password: '%s', ssl: false"
                .formatted(postgres.jdbcUrl(), postgres.user(), postgres.password()));
    }

    @Test
    void isKeptInRedshiftByItsOwnDriver() {
        config("db.json", redshift.settings(), "");
        assertResumes("config: db.json");
        assertThat(redshift.query("SELECT COUNT(*) FROM tapline_state")).containsExactly(List.of("1"));
    }

    @Test
    void aWrongPasswordIsOneLine() {
        people();
        config("db.json", postgres.settings(), "'password':'Wrong456'");

        Result result = sync(FILES + "state: { type: jdbc, name: p, config: db.json }");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains("password is wrong").doesNotContain("Wrong456");
    }

    @Test
    void theConnectorThatSharesItsConfigSaysWhichDriverToUse() {
        people();
        config("db.json", postgres.settings(), "'password':'Wrong456'");

        Result result = sync(FILES.replace("files, config: { path: out }", "postgres, config: db.json")
                + "state: { type: jdbc, name: p, config: db.json }");

        assertThat(result.err())
                .contains("Cannot reach the state", "PostgreSQL")
                .doesNotContain("Redshift");
    }

    private void assertResumes(String connection) {
        people();
        String pipeline = FILES + "state: { type: jdbc, name: '" + folder.getFileName() + "', " + connection + " }";

        sync(pipeline).succeeded();
        sync(pipeline).succeeded();

        assertThat(lines("out/people")).hasSize(2);
    }
}
