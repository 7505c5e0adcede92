package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.ColumnTypes;
import dev.tapline.jdbc.internal.write.ledger.LedgerDialect;
import java.sql.SQLException;

/** What differs between databases in shaping a table. */
public interface WriteDialect extends LedgerDialect {
    ColumnTypes types();

    /** Describes a table as it is now, even one that does not exist. */
    TableStructure structure(Session session, TableName table) throws SQLException;

    /** Says what to do about views on a table that is to be dropped. */
    String viewAdvice();
}
