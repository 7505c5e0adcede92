package dev.tapline.testkit.redshift.copy;

import dev.tapline.testkit.postgres.internal.PostgresLogin;
import dev.tapline.testkit.redshift.sql.Plan;
import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.sql.SqlText;
import dev.tapline.testkit.redshift.sql.Tokenizer;
import dev.tapline.testkit.redshift.sql.Tokens;
import dev.tapline.testkit.s3.LocalS3;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Plans COPY and UNLOAD statements on one local S3. */
public final class CopyCommands {
    private final LocalS3 s3;
    private final CopySource source;
    private final LoadErrorLog errors;

    /** COPY accepts {@code iamRole} and the keys of {@code s3}; load errors are written through {@code postgres}. */
    public CopyCommands(LocalS3 s3, String iamRole, PostgresLogin postgres, BooleanSupplier serverless) {
        this.s3 = s3;
        this.source = new CopySource(s3, iamRole);
        this.errors = new LoadErrorLog(postgres, serverless);
    }

    /** Parses a whole UNLOAD statement; {@code translator} turns the query inside it into PostgreSQL's SQL. */
    public Plan unload(Tokens tokens, Function<Tokens, String> translator) {
        UnloadStatement statement = UnloadStatement.parse(tokens);
        return new Plan.Script("UNLOAD", database -> {
            source.authorize(statement.authorization(), statement.region());
            List<SqlText> queries = Tokenizer.statements(statement.query(), database::isCaseSensitive);
            if (queries.size() != 1) {
                throw SqlError.syntax("UNLOAD takes exactly one query");
            }
            new Unload(statement, s3)
                    .run(translator.apply(new Tokens(queries.get(0).tokens())), database);
        });
    }

    /** Parses a whole COPY statement. S3 and the table are not looked at until the plan runs. */
    public Plan plan(Tokens tokens) {
        CopyStatement statement = CopyParser.parse(tokens);
        return new Plan.Script("COPY", database -> new Load(statement, source, errors, database).run());
    }
}
