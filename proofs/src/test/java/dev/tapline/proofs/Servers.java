package dev.tapline.proofs;

import dev.tapline.data.Json;
import dev.tapline.testkit.postgres.LocalPostgres;
import dev.tapline.testkit.redshift.LocalRedshift;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.td.LocalTreasureData;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The stand-ins, shared by all the proofs and stopped when the JVM exits. */
final class Servers {
    static final LocalS3 S3 = LocalS3.start();
    static final LocalRedshift REDSHIFT = LocalRedshift.start(S3);
    static final LocalTreasureData TD = LocalTreasureData.start();

    static final LocalPostgres POSTGRES = LocalPostgres.start();

    static final SqlServer IN_REDSHIFT = new SqlServer("redshift", redshift(), REDSHIFT::query);
    static final SqlServer IN_POSTGRES =
            new SqlServer("postgres", Json.of(POSTGRES.settings()).asObject(), POSTGRES::query);

    private static final AtomicInteger NAMES = new AtomicInteger();

    private Servers() {}

    /** Returns a name that no schema, database or state has yet. */
    static String newName() {
        return "proof" + NAMES.incrementAndGet() + "x";
    }

    static Json.Obj s3() {
        return Json.of(S3.settings()).asObject();
    }

    static Json.Obj redshift() {
        return Json.of(REDSHIFT.settings()).asObject();
    }

    static Json.Obj redshiftAndS3() {
        Map<String, Object> both = REDSHIFT.settings();
        both.putAll(S3.settings());
        return Json.of(both).asObject();
    }

    static Json.Obj treasureData() {
        return Json.of(TD.settings()).asObject().with("retry_initial_interval_millis", 1);
    }

    /** Kills PostgreSQL's processes and starts it again, which empties its unlogged tables. */
    static void crashPostgres() {
        POSTGRES.kill();
        POSTGRES.restart();
    }

    static void clearFaults() {
        S3.clearFaults();
        REDSHIFT.faults().clear();
        TD.clearFaults();
    }
}
