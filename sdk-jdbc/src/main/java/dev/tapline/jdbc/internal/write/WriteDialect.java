package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.ledger.LedgerDialect;
import java.sql.SQLException;
import java.time.Duration;

/** What differs between databases in shaping a table. */
public interface WriteDialect extends LedgerDialect {
    ColumnTypes types();

    /** Returns how a loaded table is read back, on connections with this deadline. */
    ReadDialect reading(Duration timeout);

    /** Describes a table as it is now, even one that does not exist. */
    TableStructure structure(Session session, TableName table) throws SQLException;

    /** Says what to do about views on a table that is to be dropped. */
    String viewAdvice();
}
